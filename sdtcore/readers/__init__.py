"""From a lab's own files to a study's counts.

`sources` opens the files as one `sheet` of text. `observing` screens its rows and reads each one's
stimulus and answer, `assembly` adds them up, and a `Reading` records every choice on the way.
"""

from sdtcore.readers.columns import Question
from sdtcore.readers.files import Files, Proposal, read
from sdtcore.readers.selecting import subset
from sdtcore.readers.sources import Upload
from sdtcore.readers.tidying import tidy

__all__ = ["Files", "Proposal", "Question", "Upload", "read", "subset", "tidy"]
