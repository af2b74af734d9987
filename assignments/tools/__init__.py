"""Hand out and grade the assignments. See docs/teaching.md."""
