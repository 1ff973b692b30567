"""The project file: its stored form, its paths and its older formats. docs/project-file.md describes it."""
