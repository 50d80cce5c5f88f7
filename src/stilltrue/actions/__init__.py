"""One function a use case, for the CLI, MCP and the API. Only these use the writer."""
