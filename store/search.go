package store

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/cases"
)

// Found is a session that a search found.
type Found struct {
	Session
	// Match is the line with the most of the words.
	Match string `json:"match"`
}

// SearchSessions finds those whose requests, answers and calls have all of the words between them, in any letter case. The latest come first.
func (db *DB) SearchSessions(ctx context.Context, query string) (found []Found, err error) {
	sessions, err := db.Sessions(ctx, "")
	if err != nil {
		return nil, err
	}
	fold := cases.Fold()
	words := strings.Fields(fold.String(query))
	for _, session := range sessions {
		// An event's type is near its start, so the large results need no parsing.
		texts, err := list(ctx, db.sql, only[string], `
			SELECT concat_ws(char(10), event ->> 'text', event ->> 'attachment', event ->> '$.args.command', event ->> '$.args.path', event ->> '$.args.text')
			FROM events WHERE session = ? AND (instr(substr(event, 1, 160), '"type":"user"') OR instr(substr(event, 1, 160), '"type":"reply"')
				OR instr(substr(event, 1, 160), '"type":"call"') AND event ->> 'origin' != 'harness') ORDER BY seq`, session.ID)
		if err != nil {
			return nil, err
		}
		missing, best, most := slices.Clone(words), "", 0
		for line := range strings.Lines(strings.Join(texts, "\n")) {
			folded := fold.String(line)
			isHere := func(word string) bool { return strings.Contains(folded, word) }
			if has := len(words) - len(slices.DeleteFunc(slices.Clone(words), isHere)); has > most {
				best, most = line, has
			}
			missing = slices.DeleteFunc(missing, isHere)
		}
		if len(missing) == 0 && most > 0 {
			found = append(found, Found{session, strings.TrimSpace(best)})
		}
	}
	return found, nil
}
