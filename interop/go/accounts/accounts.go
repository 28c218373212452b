// Package accounts holds the task and the tools that every Go program shares.
package accounts

// Question is what the user asks.
const Question = "Close account 7."

// Tools names the tools.
var Tools = []string{"lookup_account", "delete_account"}

// An Account is the arguments of every tool.
type Account struct {
	ID int `json:"id"`
}

// Properties is the JSON Schema of an Account's fields, and Schema that of the whole.
var (
	Properties = map[string]any{"id": map[string]any{"type": "integer"}}
	Schema     = map[string]any{"type": "object", "properties": Properties}
)

// Run returns what a tool gives back, and whether that is an error.
func Run(tool string) (text string, failed bool) {
	if tool == "lookup_account" {
		return "Owned by Ada.", false
	}
	return "The account is locked.", true
}
