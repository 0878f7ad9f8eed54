"""The format versions of what is stored: an earlier one opens, and a later one is refused."""

from pydantic import BeforeValidator

from hardgraph.errors import HardgraphError, InputError


def check_version(what: str, found: object, latest: int) -> None:
    if type(found) is not int or found < 1:
        raise InputError(f"{what} is damaged: its format version cannot be read.")
    if found > latest:
        raise InputError(
            f"{what} is from a newer hardgraph: it has format {found}, and this one reads up to "
            f"{latest}. Upgrade hardgraph."
        )


def up_to(latest: int) -> BeforeValidator:
    """For the `version` field of the place where a study stands."""

    def check(found: object) -> object:
        try:
            check_version("The saved work", found, latest)
        except InputError as error:
            # pydantic would bury a ValueError among complaints about the fields that are new.
            raise HardgraphError(str(error)) from None
        return found

    return BeforeValidator(check)
