"""How much a script may hold. Each limit is far above real use, and is checked before any work."""

MAX_TEXT_BYTES = 10_000_000  # fifty feature screenplays
MAX_DATA_BYTES = 50_000_000  # JSON, TextGrids and workbooks, which spend many bytes on each word
MAX_UNPACKED_BYTES = 100_000_000  # of a workbook's tables; 100,000 rows of 20 cells
MAX_ZIP_PARTS = 5_000
MAX_ELEMENTS = 2_000_000  # in XML, or cells in a sheet
MAX_NESTING = 100  # Final Draft nests 8 deep
MAX_ROWS = 500_000  # of a text format that is read row by row
MAX_LINES = 50_000
MAX_LINE_CHARACTERS = 200_000  # a three-hour talk as one paragraph
MAX_NAME_CHARACTERS = 200  # of a speaker or a line id
MAX_COLUMNS = 1_000
MAX_TIME_S = 24 * 3600.0  # time codes count the hours of a day
MAX_SCENE_S = 4 * 3600.0  # what is planned or baked at once, where a file gives the times
MAX_SOUND_S = 120.0  # of one word, phone or mouth shape
MAX_MARKED_LINE_S = 1800.0  # of a line whose words are timed, which a voice may have to fill
