"""``jmt data``."""

from typing import Annotated

from typer import Argument


def data(
    names: Annotated[
        list[str] | None, Argument(metavar="CORPUS", help="Corpora to download and verify.")
    ] = None,
) -> None:
    """List the known corpora, or download and verify some.

    They are kept under $JMT_DATA, or else in your cache folder.
    """
    from jmt.corpus.catalogue import catalogue, data_folder, find_corpus

    if not names:
        for corpus in catalogue().values():
            state = "on disk" if corpus.on_disk else "not on disk"
            print(f"{corpus.name} ({state})\n  {corpus.description}\n  Licence: {corpus.licence}")
        print(f"\nCorpora are kept in {data_folder()}; set JMT_DATA to change that.")
    for corpus in [find_corpus(name) for name in names or ()]:
        corpus.fetch()
        print(f"{corpus.name}: verified in {corpus.folder}")
