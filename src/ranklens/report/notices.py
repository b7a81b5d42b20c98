"""What a writer of files has to tell, since a finished result can gain no finding."""


class OutputWarning(UserWarning):
    """A file was written, but not quite as asked."""
