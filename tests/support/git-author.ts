/** Git's options for committing, whatever this user's own settings are. */
export const AUTHOR = ["user.name=Test", "user.email=test@localhost", "commit.gpgsign=false"].flatMap(
  (pair) => ["-c", pair],
);
