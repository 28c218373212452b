// Package accounts holds the task and the tools that every Go program shares.
package accounts

// Question is what the user asks.
const Question = "Close account 7."

// Run returns what a tool gives back, and whether that is an error.
func Run(tool string) (text string, failed bool) {
	if tool == "lookup_account" {
		return "Owned by Ada.", false
	}
	return "The account is locked.", true
}
