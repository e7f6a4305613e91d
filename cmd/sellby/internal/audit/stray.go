package audit

import (
	"maps"
	"regexp"
	"slices"
)

// A random part that happens to hold a separator, as base64 and binary ones do, gives its key
// a pattern of its own. These steps return such keys to the group in which the others are.

// cutToken matches wildcards that only separators part. A colon is taken to be meant.
var cutToken = regexp.MustCompile(`[/+]*\*[^\pL\pN:\\]*\*[/+]*`)

var upToWildcard = regexp.MustCompile(`^.*?[^\\]\*`)

// rejoinTokens counts a pattern such as token:*/* under token:*, if that has more keys.
func rejoinTokens(found map[string]*tally) {
	for _, pattern := range slices.Sorted(maps.Keys(found)) {
		whole := found[cutToken.ReplaceAllString(pattern, wildcard)]
		if whole != nil && whole.keys > found[pattern].keys {
			whole.absorb(found[pattern])
			delete(found, pattern)
		}
	}
}

// foldStrays cuts rare patterns off after their first wildcard, where many start alike.
func foldStrays(found map[string]*tally) {
	strays := map[string][]string{}
	for pattern, t := range found {
		if stem := upToWildcard.FindString(pattern); stem != "" && stem != pattern && t.keys <= rareKeys {
			strays[stem] = append(strays[stem], pattern)
		}
	}
	for stem, patterns := range strays {
		if len(patterns) < rareSiblings {
			continue
		}
		for _, pattern := range patterns {
			found[stem] = found[stem].absorb(found[pattern])
			delete(found, pattern)
		}
	}
}
