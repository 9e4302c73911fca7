package builtin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"cinch/engine/tool"
)

// reportedFailure is a failure that the command described itself, in an envelope.
type reportedFailure struct{ error }

func (f reportedFailure) Unwrap() error { return f.error }

// decode reads what a declared tool printed: an envelope, other JSON, or plain text.
func (d declared) decode(output string) (json.RawMessage, error) {
	const maxMessage = 2000
	output = strings.TrimSpace(strings.TrimPrefix(output, bom))
	data := json.RawMessage(output)
	var envelope struct {
		Success      *bool           `json:"success"`
		Data         json.RawMessage `json:"data"`
		ErrorCode    any             `json:"error_code"`
		ErrorMessage string          `json:"error_message"`
	}
	// A field of the wrong type is left out, and must not turn a failure into plain data.
	_ = json.Unmarshal(data, &envelope)
	switch {
	case !json.Valid(data):
		data = json.RawMessage(jsonText(output))
	case envelope.Success == nil:
	case !*envelope.Success:
		code := tool.Failed
		if envelope.ErrorCode != nil && envelope.ErrorCode != "" {
			code = spell(envelope.ErrorCode)
		}
		return nil, reportedFailure{&tool.Error{Code: tool.Clip(code, 64), Message: tool.Clip(cmp.Or(envelope.ErrorMessage, output), maxMessage)}}
	case envelope.Data != nil:
		data = envelope.Data
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, data); err != nil {
		return nil, err
	}
	return compact.Bytes(), d.checkReturns(compact.Bytes())
}

func (d declared) checkReturns(data json.RawMessage) error {
	if d.Returns == nil {
		return nil
	}
	schema, err := tool.Compile(d.Returns)
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err == nil {
		err = tool.Validate(schema, value)
	}
	if err != nil {
		return tool.Errorf(tool.BadOutput, "%s ran, and what it returned does not fit its manifest: %v. The fault is the tool's, not your call's.", d.Name, err)
	}
	return nil
}
