package queuefile

import (
	"slices"
	"strings"

	"example.com/yarn_exporter.git/internal/hadoopconf"
)

// ACL is an access control list of Hadoop.
type ACL struct {
	// Everybody is set for the wildcard *.
	Everybody     bool
	Users, Groups []string
}

// ParseACL reads an ACL as Hadoop does. The users end at the first space, and the groups follow it.
func ParseACL(text string) ACL {
	users, groups, _ := strings.Cut(text, " ")
	if hadoopconf.Trim(users) == "*" || hadoopconf.Trim(groups) == "*" {
		return ACL{Everybody: true}
	}
	return ACL{Users: sortedNames(users), Groups: sortedNames(groups)}
}

func sortedNames(list string) []string {
	names := hadoopconf.TrimmedTokens(list, ",\n")
	slices.Sort(names)
	return slices.Compact(names)
}

// String writes the ACL in the form of yarn.QueueSettings.
func (a ACL) String() string {
	if a.Everybody {
		return "*"
	}
	return strings.Join(a.Users, ",") + " " + strings.Join(a.Groups, ",")
}
