import click


@click.command("cache")
@click.option("--clear", is_flag=True, help="Remove every cached result.")
def command(clear: bool) -> None:
    """Show where results are cached, and how much room they take."""
    from edgestudio.evaluation.engine.cache import Cache

    cache = Cache()
    if clear:
        cache.clear()
    click.echo(f"{cache.folder}: {cache.size() / 2**20:.1f} MB of at most {cache.limit >> 20} MB")
