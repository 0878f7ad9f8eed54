"""Where `hardgraph` and `python -m hardgraph` start."""


def run() -> None:
    try:
        # Imported here, so that Ctrl-C shows no traceback even while the program loads.
        from hardgraph.app.cli import main

        main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    run()
