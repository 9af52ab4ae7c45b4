package clean

import "testing"

func TestNamesInOtherScripts(t *testing.T) {
	check(t, fullName, [][2]string{
		{"محمد عبد الرحمن الخطيب", "MHMD ABDLRHMN KHTYB"},
		{"مُحَمَّد بن عبدالرحمن الخطيب", "MHMD ABDLRHMN KHTYB"},
		{"عبد الله نور الدين حداد", "ABDLH NWRALDYN HDAD"},
		{"عبدالله حداد", "ABDLH HDAD"},
		{"الخطيب، أحمد", "AHMD KHTYB"},
		{"غير معروف", ""},
		{"علی کریمی", "ALY KRYMY"},
		{"דוד לוי", "DWD LWY"},
		{"Abd al-Rahman El Khateeb", "ABDULRAHMAN KHATEEB"},
		{"Omar Abdel Aziz", "OMAR ABDULAZIZ"},
		{"Abdul Khan", "ABDUL KHAN"},
		{"Nur al-Din Haddad", "NURALDIN HADDAD"},
		{"Al-Khatib, Omar", "OMAR KHATIB"},
		{"Al Green", "AL GREEN"},
		{"曾国强", "GUOQIANG ZENG"},
		{"歐陽海峰", "HAIFENG OUYANG"},
		{"张 伟", "WEI ZHANG"},
		{"김민수", "MINSU KIM"},
		{"Щербаков Юрий Алексеевич", "YURIY ALEKSEEVICH SHCHERBAKOV"},
		{"Дмитрий Дмитриевич Шостакович", "DMITRIY DMITRIEVICH SHOSTAKOVICH"},
		{"Хохлова Ксения", "KSENIYA KHOKHLOVA"},
		{"Яков Брюс", "YAKOV BRYUS"},
		{"Алиев Рашид Мамед оглы", "RASHID MAMED ALIEV"},
		{"Ευάγγελος Παπαδόπουλος", "EVANGELOS PAPADOPOULOS"},
		{"रमेश कुमार शर्मा", "RAMESH KUMAR SHARMA"},
		{"मोहन सिंह", "MOHAN SINGH"},
	})
}

func TestVowellessWordsAreRenderedByTheirSpellingsAlone(t *testing.T) {
	for _, c := range []struct {
		written        string
		spelt, another []string
	}{
		{"حسين", []string{"Hussein", "Husayn", "Hossain"}, []string{"Hassan", "Hussam"}},
		{"حسن", []string{"Hassan", "Hasen"}, []string{"Hussein", "Mohsen"}},
		{"النجار", []string{"Najjar", "Alnajjar", "Elnaggar"}, []string{"Nasser"}},
		{"فاطمة", []string{"Fatima", "Fatemeh", "Fatma"}, []string{"Fatin"}},
		{"إبراهيم", []string{"Ibrahim", "Ebraheem"}, []string{"Rahim"}},
		{"عبدالله", []string{"Abdullah", "Abdalla"}, []string{"Abdulaziz"}},
		{"אברהם", []string{"Avraham", "Abraham"}, []string{"Efraim"}},
	} {
		written := NewWord(romanizeAbjad(c.written)).Join(vowellessMark)
		for want, spellings := range map[bool][]string{true: c.spelt, false: c.another} {
			for _, latin := range spellings {
				if written.Renders(NewWord(latin)) != want {
					t.Errorf("%s renders %s: want %v", written, latin, want)
				}
			}
		}
	}
}

func TestCharactersTellHomophonesApartButNotTraditionalForms(t *testing.T) {
	of := func(name string) Characters {
		record := NewCleaner(fullName, 0).Append(nil, [][]byte{[]byte(name)})
		return Name(Record(record).Field(0)).Characters()
	}
	if x, y := of("张伟"), of("章玮"); x.Given == y.Given || x.Surname == y.Surname {
		t.Errorf("homophones have the characters %v and %v", x, y)
	}
	if x, y := of("张伟"), of("張偉"); x != y {
		t.Errorf("the two forms of a name have the characters %v and %v", x, y)
	}
}
