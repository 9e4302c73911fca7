package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cinch/engine/event"
)

// maxFileBytes bounds a file, since all of it is held in memory.
const maxFileBytes = 128 << 20

const howToExport = "`cinch sessions export ID` writes a whole session as JSON Lines"

// Read takes in an exported session. It refuses one that no run could have written, and names the line.
func Read(file io.Reader) ([]event.Event, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it is larger than %d MiB, the limit for a file; give the session's id instead", maxFileBytes>>20)
	}
	var events []event.Event
	order := order{open: map[string]bool{}}
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		start := len(data) - len(bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n"))
		if start == len(data) {
			break
		}
		e, err := decode(decoder)
		if err == nil {
			err = order.admit(e)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:start], []byte("\n")), err)
		}
		events = append(events, e)
	}
	if len(events) == 0 {
		return nil, errors.New("it holds no events; " + howToExport)
	}
	return events, nil
}

func decode(decoder *json.Decoder) (e event.Event, err error) {
	var raw json.RawMessage
	switch err := decoder.Decode(&raw); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return e, errors.New("the file ends in the middle of this event; export the session again")
	case err != nil:
		return e, fmt.Errorf("this is not JSON (%w); %s", err, howToExport)
	case !utf8.Valid(raw):
		return e, errors.New("this is not UTF-8; save the file as UTF-8, or export the session again")
	}
	var head struct{ Session, Type string }
	if json.Unmarshal(raw, &head) != nil || head.Session == "" || head.Type == "" {
		return e, errors.New("this is not an event of a cinch session; " + howToExport)
	}
	// Arguments are quoted in requests byte for byte, so a formatter's spelling goes back to the journal's.
	stored, err := json.Marshal(raw)
	if err != nil {
		return e, err
	}
	err = e.UnmarshalJSON(stored)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("the field %q cannot hold this %s", wrong.Field, wrong.Value)
	} else if wrong, ok := errors.AsType[*time.ParseError](err); ok {
		err = fmt.Errorf("the time %q is not in RFC 3339 form, as in 2026-01-31T12:00:00Z", wrong.Value)
	}
	return e, err
}
