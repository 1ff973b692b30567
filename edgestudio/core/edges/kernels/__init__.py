"""Compiled loops. Importing one imports numba, so callers import them late.

numba keys its cache on one source file: a kernel, what it calls and its constants share a module. Only
`lanes` is shared, and `jit` adds it to the key.
"""
