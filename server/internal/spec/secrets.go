package spec

import (
	"slices"
	"strings"
)

// Redacted returns the words of a command, which is nil if it is unknown, with
// no password among them. They are in a new slice if that changes any.
func Redacted(cmd *Command, words []string) []string {
	var secrets []int
	switch {
	case cmd == nil || cmd.HasSubcommands() && len(words) > 2:
		// What is not understood may be a mistyped AUTH, or a command with a secret that only Redis has.
		secrets = everyArgument(words)
	case cmd.Secrets != nil:
		secrets = cmd.Secrets(words)
	}
	if len(secrets) > 0 {
		words = slices.Clone(words)
	}
	for _, i := range secrets {
		if i < len(words) {
			words[i] = "(redacted)"
		}
	}
	return words
}

func everyArgument(words []string) (secrets []int) {
	for i := 1; i < len(words); i++ {
		secrets = append(secrets, i)
	}
	return secrets
}

func afterSubcommand(words []string) []int { return everyArgument(words)[1:] }

// helloSecrets spares only the protocol, the keywords and the client's name.
func helloSecrets(words []string) (secrets []int) {
	for i := 2; i < len(words); i++ {
		switch strings.ToLower(words[i]) {
		case "setname":
			i++
		case "auth":
			secrets = append(secrets, i+1, i+2)
		default:
			secrets = append(secrets, i)
		}
	}
	return secrets
}

func secretSettings(words []string) (secrets []int) {
	for i, word := range words {
		name := strings.ToLower(word)
		if strings.Contains(name, "pass") || strings.Contains(name, "auth") {
			secrets = append(secrets, i+1)
		}
	}
	return secrets
}
