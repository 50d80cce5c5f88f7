"""What coding agents meet: the Claude Code hooks and the MCP server."""
