"""Text, tables, figures and files for a paper."""

from sdtcore.export.calls import figure, paragraph, report, save, script
from sdtcore.export.prose import Paragraph
from sdtcore.export.publication import FORMATS, File, Publication
from sdtcore.export.writing import write

__all__ = [
    "FORMATS",
    "File",
    "Paragraph",
    "Publication",
    "figure",
    "paragraph",
    "report",
    "save",
    "script",
    "write",
]
