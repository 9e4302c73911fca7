package task

import (
	"fmt"
	"strconv"
	"strings"
)

// Value writes the answer to a field as a person would.
func Value(value any) string {
	switch value := value.(type) {
	case nil:
		return "(blank)"
	case bool:
		if value {
			return "Yes"
		}
		return "No"
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []string:
		return strings.Join(value, ", ")
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = Value(item)
		}
		return Value(items)
	}
	return fmt.Sprint(value)
}
