package clean

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNewWord(t *testing.T) {
	for _, tt := range [][2]string{
		{"", ""},
		{"João", "JOAO"},
		{"wa4wick", "WA?WICK"},
		{"Vasconcellos", "VASCONCELLOS"},
		{"Featherstonehaugh", "FEATHERSTUGH"},
	} {
		if got := NewWord(tt[0]).String(); got != tt[1] {
			t.Errorf("NewWord(%q) = %s, want %s", tt[0], got, tt[1])
		}
	}
}

func TestJoinIsTypingWithoutTheSpace(t *testing.T) {
	letters := rapid.StringMatching(`[A-Z]{0,16}`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := letters.Draw(t, "a"), letters.Draw(t, "b")
		if got, want := NewWord(a).Join(NewWord(b)), NewWord(a+b); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestSoundMergesRespellings(t *testing.T) {
	for _, group := range []string{
		"LUIZ LUIS", "SOUZA SOUSA SOSA", "PHILIPPE FELIPE FILIPE", "THIAGO TIAGO", "HELENA ELENA",
		"WALTER VALTER", "CONCEIÇÃO CONCEISSÃO", "GONÇALVES GONSALVES", "CÍCERO SÍCERO", "MONICA MONIKA",
		"CARLA KARLA", "ERIC ERIK ERICK", "JAQUELINE JACQUELINE JAKELINE", "REBECCA REBEKA",
		"GERALDO JERALDO", "ROGÉRIO ROJÉRIO", "CHAVIER XAVIER SHAVIER", "SCHMIDT SHMIDT SZMIDT",
		"CHRISTINA CRISTINA KRYSTYNA", "MIKHAIL MIHAIL", "PEREIRA PERERA", "DENISE DENIZI",
		"SERGEJ SERGEY SERGEI", "TATJANA TATYANA TATIANA", "JULIA YULIIA IULIIA", "SZEWCZENKO SHEVCHENKO",
		"ALEXANDR ALEKSANDR", "MEYER MEIER MEIJER", "NASCIMENTO NACIMENTO", "FRANCISCO FRANCISKO",
	} {
		words := strings.Fields(group)
		for _, word := range words[1:] {
			if a, b := NewWord(words[0]).Sound(), NewWord(word).Sound(); a != b {
				t.Errorf("%s sounds %s, but %s sounds %s", words[0], a, word, b)
			}
		}
	}
}

func TestSoundKeepsNamesApart(t *testing.T) {
	heard := map[Word]string{0: "nothing"}
	for word := range strings.FieldsSeq(`MARIA MARIO MARY MARA PAULO PAULA JOAO JOSE JOANA DANIEL DANIELA DANIELE
		GABRIEL GABRIELA SARA CARA MARCO MARCIO MARCOS LUIS LUISA LUCIA LUCAS ELAINE ELIANE JOHN JOAN JANE H`) {
		sound := NewWord(word).Sound()
		if other, ok := heard[sound]; ok {
			t.Errorf("%s sounds like %s", word, other)
		}
		heard[sound] = word
	}
}

func BenchmarkSound(b *testing.B) {
	words := []Word{NewWord("MARIA"), NewWord("CONCEICAO"), NewWord("SOUZA"), NewWord("GUILHERME")}
	for i := 0; b.Loop(); i++ {
		words[i%4].Sound()
	}
}
