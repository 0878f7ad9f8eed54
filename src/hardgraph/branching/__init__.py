"""Branching rules for SCIP, learnt by imitating an expert."""
