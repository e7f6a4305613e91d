package acl

import (
	"errors"
	"fmt"
	"strings"
)

// CheckDeclaration checks the name and the rules of a user line. An error counts
// to the bad rule and does not quote it, since it may be a password that lacks its >.
func CheckDeclaration(name string, words []string, d Dialect) error {
	if HasSpace(name) {
		return errors.New("a user's name cannot have spaces: give each rule as a word of its own")
	}
	if len(strings.Fields(strings.Join(words, " "))) > maxRules {
		return fmt.Errorf("a user cannot have more than %d rules", maxRules)
	}
	rules, err := joinSelectors(words, d)
	if err != nil {
		return errors.New("a selector of the user lacks its closing parenthesis")
	}
	user := NewUser(name, d)
	for i, rule := range rules {
		if err := user.apply(rule, d); err != nil {
			return fmt.Errorf("rule %d of the user: %w (ACL SETUSER takes the same rules)", i+1, err)
		}
	}
	return nil
}
