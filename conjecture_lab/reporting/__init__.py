"""Results for people: figures, a static site, Markdown and notebook output."""
