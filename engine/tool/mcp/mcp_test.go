package mcp

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestAnOddSchemaBecomesOneThatWorks(t *testing.T) {
	for written, want := range map[string]string{
		`null`:                      `{"type":"object"}`,
		`{"properties":{"a":true}}`: `{"properties":{"a":{}},"type":"object"}`,
		`{"properties":{"a":{"type":"string","required":true,"maxLength":2}}}`:       `{"properties":{"a":{"maxLength":2,"type":"string"}},"type":"object"}`,
		`{"properties":{"a":{"type":"string","pattern":"^(?!x)"}},"required":["a"]}`: `{"properties":{"a":{"type":"string"}},"required":["a"],"type":"object"}`,
		`{"properties":{"a":{"$ref":"#/$defs/n"}},"$defs":{"n":{"type":"number"}}}`:  `{"properties":{"a":{"type":"number"}},"type":"object"}`,
		`{"properties":{"a":{"$ref":"#/properties/a"}}}`:                             `{"properties":{"a":{}},"type":"object"}`,
	} {
		var listed any
		if err := json.Unmarshal([]byte(written), &listed); err != nil {
			t.Fatal(err)
		}
		if got := string(parametersOf(listed)); got != want {
			t.Errorf("%s gave %s", written, got)
		}
	}
}

func TestOnlyMessagesArePassedOn(t *testing.T) {
	const message = `{"jsonrpc":"2.0","id":1,"result":{}}` + "\n"
	var messages, rest strings.Builder
	if err := passMessages(strings.NewReader("Listening\n"+message+"{}\n"), &messages, &rest); err != nil || messages.String() != message || rest.String() != "Listening\n{}\n" {
		t.Errorf("got %q, %q, %v", &messages, &rest, err)
	}
}

func TestAFaultShowsNoSecretOfAnAddress(t *testing.T) {
	hub := Start(map[string]Config{"a": {URL: "http://127.0.0.1:0/sesame?key=sesame"}}, Options{StartWait: time.Minute})
	defer hub.Close()
	hub.Wait(t.Context())
	if fault := hub.Statuses()[0].Fault; !strings.Contains(fault, "127.0.0.1") || strings.Contains(fault, "sesame") {
		t.Error(fault)
	}
}

func TestNamesThatAreSpelledAlikeStayApart(t *testing.T) {
	if a, b := nameOf("s", "查询"), nameOf("s", "删除"); a == b || nameOf("s", "a.b") != "s__a_b" || len(nameOf("s", strings.Repeat("a", 99))) != maxName {
		t.Errorf("got %s and %s", a, b)
	}
}

func TestAServerEndsWithAllThatItStarted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs process groups")
	}
	// The child holds this pipe open for as long as it lives.
	alive, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command("sh", "-c", "sleep 600; true")
	command.ExtraFiles = []*os.File{held}
	_, stop, err := spawn(command, new(tail))
	if err = errors.Join(err, held.Close()); err != nil {
		t.Fatal(err)
	}
	stop()
	if _, err := io.ReadAll(alive); err != nil {
		t.Error(err)
	}
}
