"""The conversations behind the code, from the transcripts that Claude Code keeps."""
