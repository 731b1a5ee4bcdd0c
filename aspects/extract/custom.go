package extract

import "github.com/seer-toolkit/seer/internal/text/lexicon"

// Custom is the words that a user adds to the lexicon, and those that they veto.
type Custom = lexicon.Custom
