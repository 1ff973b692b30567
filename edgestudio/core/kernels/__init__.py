"""Compiled loops. Importing one imports numba, so callers import them late.

numba keys its cache on one source file: a kernel, what it calls and its constants share a module.
"""
