"""Releasing, grading and exporting a class's work, in a plain nbgrader course folder.

`grade` reads top to bottom: `source`, `collect`, `submission`, `rebuild`, `run`, `score`, `record`,
`feedback`, `report`. Before it come `init` and `release`; after it, `formgrader` and `export`.
"""
