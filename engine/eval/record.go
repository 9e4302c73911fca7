package eval

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

// record is where one run is kept, without an extension. Its name holds a hash of all
// that the run depends on, so a resumed eval cannot take a stale one for its own.
type record string

func (b Bench) recordOf(c Case, world string, run Run) record {
	settings := b.Settings
	settings.Runs = 0
	readable := regexp.MustCompile(`[^\w-]+`).ReplaceAllString(run.Case, "_")
	return record(filepath.Join(b.Folder, fmt.Sprintf("%.60s-%.8s", readable, digest(c.hash(), c.Script, settings, b.Timeout, world, run))))
}

// hash covers what a case asks and expects.
func (c Case) hash() string {
	c.Skills, c.Script, c.Description = nil, nil, ""
	contents := map[string][]byte{}
	for name, file := range c.Files {
		contents[name] = []byte(file.content)
	}
	c.Files = nil
	return digest(c, contents, c.assertions)
}

func digest(values ...any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(jsonText(values))))
}

// load takes a record that is missing or damaged as one still to make.
func (r record) load(into *Run) bool {
	var run Run
	content, err := os.ReadFile(string(r) + ".json")
	if err != nil || json.Unmarshal(content, &run) != nil {
		return false
	}
	*into, into.Resumed = run, true
	return true
}

func (r record) save(run *Run, t *trace) error {
	var events bytes.Buffer
	for _, e := range t.events {
		if err := json.NewEncoder(&events).Encode(e); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(string(r)), 0o700); err != nil {
		return err
	}
	run.Events = string(r) + ".jsonl"
	if err := os.WriteFile(run.Events, events.Bytes(), 0o600); err != nil {
		return err
	}
	return os.WriteFile(string(r)+".json", []byte(jsonText(run)), 0o600)
}
