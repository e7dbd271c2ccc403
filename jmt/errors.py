"""The one exception that users are meant to see."""


class UserError(ValueError):
    """A mistake in a user's file, config or arguments.

    The message names the place (``train.conllu, line 12`` or ``tasks.pos.column``) and the cause.
    The command line prints it without a traceback and exits with status 2.
    """
