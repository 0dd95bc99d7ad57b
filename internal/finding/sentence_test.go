package finding

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestASentenceKeepsItsNamesApartFromItsWords(t *testing.T) {
	hosts := Few(Node, []string{"a", "b", "c", "d", "e", "f"})
	s := Say("%s of %s has %.0f%% on %s: %s", Application("application_1_2"), User("%s"), 49.7, hosts, Quote("100% <b>"))
	const text = "application_1_2 of %s has 50% on a b c d e and 1 more: 100% <b>"
	want := []Part{
		Application("application_1_2"), {Text: " of "}, User("%s"), {Text: " has 50% on "},
		Node("a"), {Text: " "}, Node("b"), {Text: " "}, Node("c"), {Text: " "}, Node("d"), {Text: " "}, Node("e"),
		{Text: " and 1 more: "}, Quote("100% <b>"),
	}
	if s.String() != text || !slices.Equal(s.Parts(), want) {
		t.Errorf("got %q in the parts %q", s, s.Parts())
	}

	var stored Sentence
	encoded, _ := json.Marshal(s)
	if err := json.Unmarshal(encoded, &stored); err != nil || !slices.Equal(stored.Parts(), []Part{{RoleUnmarked, text}}) {
		t.Errorf("%s was read as %q: %v", encoded, stored.Parts(), err)
	}
}

func TestSentencesSayTheSameIfTheirTextsAreEqual(t *testing.T) {
	sentence := Say("%s has %.0f left", Queue("root.a"), 1.1)
	if !sentence.SaysTheSame(Say("%s has %.0f left", Queue("root.a"), 1.2)) {
		t.Error("values that are written alike make a difference")
	}
	if sentence.SaysTheSame(Say("%s has %.0f left", Queue("root.b"), 1.1)) || sentence.SaysTheSame(Say("it has nothing left")) {
		t.Error("different texts say the same")
	}
	nested := Say("Raise %s.", sentence)
	if !nested.SaysTheSame(Say("Raise %s.", sentence)) || nested.SaysTheSame(Say("Raise %s.", Say("%s has %.0f left", Queue("root.a"), 2.0))) {
		t.Error("a sentence inside a sentence is not compared by its text")
	}
}
