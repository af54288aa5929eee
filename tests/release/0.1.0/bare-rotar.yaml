game: rotar
