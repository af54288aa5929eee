"""The one model of the wood: the board and its kit, as flat outlines with cuts."""
