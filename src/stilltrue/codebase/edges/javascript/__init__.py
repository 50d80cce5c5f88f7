"""JavaScript and TypeScript: ES modules and CommonJS, tsconfig paths, workspaces and types."""
