"""What a SCIP index knows."""
