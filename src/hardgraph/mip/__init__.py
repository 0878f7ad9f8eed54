"""Mixed integer programs, and solving them with SCIP."""
