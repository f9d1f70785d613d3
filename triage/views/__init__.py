"""Pages. A view checks access and calls one action or selector."""
