import click


@click.command("warm-up", hidden=True)
def command() -> None:
    """Compile the kernels."""
    from edgestudio.evaluation.engine.warm_up import load_kernels

    load_kernels()
