"""The code graph: the calls, imports and inheritance that scopes and declared types prove."""
