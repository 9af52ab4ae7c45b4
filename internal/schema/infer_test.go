package schema

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func sample(header string, rows ...string) Sample {
	s := Sample{Path: "people.csv", Header: strings.Split(header, ",")}
	for _, row := range rows {
		s.Rows = append(s.Rows, strings.Split(row, ","))
	}
	return s
}

// people invents 300 rows from a template of words such as {given}.
func people(header, template string) Sample {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words string) string {
		list := strings.Fields(words)
		return list[random.IntN(len(list))]
	}
	given := [2]string{
		"Maria Ana Julia Laura Emma Alice Helena Sofia Clara Lucia Rita Teresa Paula Sandra Mary",
		"John Pedro Paulo Carlos David Peter Lucas Marcos Antonio Joao Mark Luis Pablo Hans Jorge",
	}
	s := sample(header)
	for i := range 300 {
		male, year, month, day := random.IntN(2), 1930+random.IntN(70), 1+random.IntN(12), 1+random.IntN(28)
		event := 2018 + random.IntN(3)
		rare := ""
		if i%4 == 0 {
			rare = fmt.Sprintf("%d-%02d-%02d", year, month, day)
		}
		var pairs []string
		for word, value := range map[string]any{
			"n": i + 1, "given": pick(given[male]), "woman": pick(given[0]),
			"surname": pick("Silva Santos Souza Lima Costa Smith Jones Brown Miller Wilson Garcia Lopez " +
				"Perez Schmidt Weber Oliveira Pereira Ferreira Alves Gomes Ribeiro Rocha"),
			"odd1": pick("Xa Xe Xi Xo Xu Qa Qe Qi") + "zz", "odd2": pick("Vra Vre Vri Vro Vru Zba Zbe") + "kk",
			"y": year, "m": fmt.Sprintf("%02d", month), "d": fmt.Sprintf("%02d", day), "rare": rare,
			"event": fmt.Sprintf("%d-%02d-15", event, 1+random.IntN(12)), "age": event - year,
			"sex": "FM"[male : male+1], "male": male, "code": 1 + random.IntN(4), "wide": 10 + random.IntN(15),
			"ibge": pick("3550308 3304557 2704302 1501303"), "number": 100000000 + random.IntN(899999999),
			"house": 1 + random.IntN(200), "street": pick("High Mill Park Oak Elm") + " " + pick("Road Street Lane"),
		} {
			pairs = append(pairs, "{"+word+"}", fmt.Sprint(value))
		}
		s.Rows = append(s.Rows, strings.Split(strings.NewReplacer(pairs...).Replace(template), "|"))
	}
	return s
}

// describe writes each column as role:field/settings, without the obvious.
func describe(s *Schema) string {
	if s == nil {
		return "nothing"
	}
	var words []string
	for i, layout := range s.Files {
		if i > 0 {
			words = append(words, "|")
		}
		for _, c := range layout.Columns {
			word := strings.Replace(string(c.Role), "ignore", "-", 1)
			if c.Field != "" && c.Field != word && c.Field != fieldName && c.Field != fieldBirthDate {
				word += ":" + c.Field
			}
			if setting := string(c.DateOrder) + c.Female; setting != "" {
				word += "/" + setting
			}
			if c.SurnameFirst {
				word += "/turned"
			}
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

func expect(t *testing.T, want string, samples ...Sample) {
	t.Helper()
	s, err := Infer(samples, nil)
	if got := describe(s); got != want {
		t.Errorf("%v\n got %s (%v)\nwant %s", samples[0].Header, got, err, want)
		return
	}
	roundTrip(t, samples, s)
}

func expectError(t *testing.T, want string, samples ...Sample) {
	t.Helper()
	if s, err := Infer(samples, nil); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%v\n got %s (%v)\nwant %s", samples[0].Header, describe(s), err, want)
	}
}

func TestHeadersOfOneRow(t *testing.T) {
	for _, test := range [][3]string{
		{"ID,First Name,lastName,D.O.B.,Gender", "7,Ana,Lima,1984-03-04,F", "id given_name surname birth_date/ymd sex"},
		{
			"Vorname,Name,Geburtsdatum,Geburtsort,PLZ,Straße,Hausnummer",
			"Jan,Roth,24.03.1984,Bonn,89073,Am Tor,3",
			"given_name surname birth_date/dmy text:birth_place postcode address address",
		},
		{
			"prénom,nom de naissance,date de naissance,code postal",
			"Luc,Roy,24/03/1984,75001",
			"given_name surname birth_date/dmy postcode",
		},
		{
			"nombre,apellido1,apellido2,fecha_nacimiento,DNI",
			"Eva,Paz,Gil,24/03/1984,12345678Z",
			"given_name surname surname birth_date/dmy personal_number:dni",
		},
		{
			"fname_c1,fname_c2,lname_c1,lname_c2,by,bm,bd",
			"Jan,,Roth,,1984,3,4",
			"given_name middle_name surname surname birth_year birth_month birth_day",
		},
		{"name1,name2,yob", "Jan,Roth,1984", "given_name surname birth_year"},
		{
			"fname,sname,email_address,mobile",
			"Jan,Roth,j@r.de,0171 555",
			"given_name surname contact:email contact:phone",
		},
		{
			"GNAME,LNAME,DOB_MO,DOB_DY,DOB_YR,MOMNAME",
			"Ana,Lima,03,04,1990,Rita Lima",
			"given_name surname birth_month birth_day birth_year name:mother",
		},
		{
			"NOMERNASC,NOMEMAE,NOMEPAI,DTNASC,DTNASCMAE,SEXO,CODMUNRES",
			"Ana Lima,Rita Lima,Rui Lima,24032020,24031990,2,355030",
			"name name:mother name:father birth_date/dmy other_date:mother_birth_date/dmy sex municipality",
		},
		{
			"NM_PACIENT,NM_MAE_PAC,DT_NOTIFIC,DT_NASC,CS_SEXO,ID_MUNICIP,ID_MN_RESI",
			"Ana Lima,Rita Lima,20200101,19840324,F,330455,355030",
			"name name:mother - birth_date/ymd sex - municipality",
		},
		{
			"p.no_pessoa,p.nom_completo_mae_pessoa,d.cd_ibge,p.cod_ibge_munic_nasc_pessoa,p.num_nis_pessoa_atual",
			"Ana Lima,Rita Lima,3550308,3304557,12345678901",
			"name name:mother municipality municipality:birth_municipality personal_number:nis",
		},
		{
			"rec_id,id,cluster,household_id,name,soc_sec_id",
			"r1,1,1,1,Ana Lima,1234567",
			"- id - - name personal_number:ssn",
		},
		{
			"name,ward_name,employer_name,wages,notes,last_visit",
			"Ana Lima,East,Acme,10,ok,2020-01-01",
			"name text:ward_name - - - -",
		},
		{"name,age,visit_date", "Ana Lima,30,2020-01-01", "name age age_date/ymd"},
		{
			"NOM_PESSOA,NOM_APELID,NOM_COMPLE,NOM_COMP_1,DTA_EMISSAO_IDENT_PESSOA",
			"Ana Reis Lima,Nena,Rita Reis,Rui Lima,24032001",
			"name - name:mother name:father -",
		},
		{
			"name.first,name.last,mother.name.first,birth.date",
			"Ana,Lima,Rita,447897600000",
			"given_name surname given_name:mother birth_date/ymd",
		},
		{"nOmE,dTnAsC", "Ana Lima,24031984", "name birth_date/dmy"},
		{"name,age", "Ana Lima,30", "name -"},
	} {
		expect(t, test[2], sample(test[0], test[1]))
	}
}

func TestValues(t *testing.T) {
	for _, test := range [][3]string{
		{
			"V1,V2,V3,V4,V5,V6",
			"{n}|{woman} {surname}|{given} {surname}|{m}/{d}/{y}|{sex}|{ibge}",
			"id name:mother name birth_date/mdy sex municipality",
		},
		{
			",a,b,c,d,e,f",
			"{n}|{surname}|{given}|{d}|{m}|{y}|{male}",
			"id surname given_name birth_day birth_month birth_year sex/0",
		},
		{
			"col_1,col_2,col_3,col_4,col_5",
			"{given} {surname}|{number}|{house}|{street}|{event}",
			"name personal_number:col_2 address address -",
		},
		{"name,x,y,z", "{given} {surname}|{rare}|{event}|{age}", "name birth_date/ymd age_date/ymd age"},
		{"name,dob,age,seen", "{given} {surname}|{y}{m}{d}|{age}|{event}", "name birth_date/ymd - -"},
		{"name,dob", "{given} {surname}|{m}{d}{y}", "name birth_date/mdy"},
		{"name,date", "{given} {surname}|{event}", "name -"},
		{"NAME,DATE_OF_BI,AGE", "{given} {surname}|{y}-{m}-{d}|{age}", "name birth_date/ymd -"},
		{"NAME,DATE_OF_BI", "{given} {surname}|{event}", "name -"},
		{"NAME,DateOfBirt", "{given} {surname}|{y}-{m}-{d}", "name birth_date/ymd"},
		{"NAME,YEAR_OF_BI", "{given} {surname}|{y}", "name birth_year"},
		{"NOME,DATA_DE_NA", "{given} {surname}|{y}-{m}-{d}", "name birth_date/ymd"},
		{"NOMBRE,FECHA_NACI", "{given} {surname}|{y}-{m}-{d}", "name birth_date/ymd"},
		{"first_name,last_name", "{surname}|{given}", "surname given_name"},
		{"name", "{odd1}, {odd2}", "name/turned"},
		{"name", "{surname} {given}", "name/turned"},
		{"name,full_name,surname", "{given} {surname}|{given} {woman} {surname}|{surname}", "- name surname"},
		{"address,house_no,street", "{house} {street}|{house}|{street}", "address - -"},
		{"id,kind,label2,blank,site,zone,sex", "1|{code}|k{code}||x|z{code}|{sex}", "id category:kind - - - - sex"},
	} {
		expect(t, test[2], people(test[0], test[1]))
	}
}

func TestOneOddCellMakesNoID(t *testing.T) {
	s := people("form,name", "{number}|{given} {surname}")
	s.Rows[1][0] = "about " + s.Rows[1][0]
	s.Rows[0][0] = "inf"
	expect(t, "personal_number:form name", s)
}

func TestCorrespondence(t *testing.T) {
	for _, test := range [][5]string{
		{
			"nome,cidade,cpf",
			"{given} {surname}|{street}|{number}",
			"town,last,first,nis",
			"{street}|{surname}|{given}|{number}",
			"name text:city - | text:city surname given_name -",
		},
		{"first,last", "{odd1}|{odd2}", "first,last", "{odd2}|{odd1}", "given_name surname | surname given_name"},
		{"first,last", "{odd1}|{odd2}", "name", "{odd2} {odd1}", "given_name surname | name/turned"},
		{"first,last", "{odd1}|{odd2}", "name,V2", "{odd1} {odd2}|{code}", "given_name surname | name -"},
		{"V1,V2", "{code}|{wide}", "V1,V2", "{wide}|{code}", "category:v1 category:v2 | category:v2 category:v1"},
		{"name,ward", "{given} {surname}|{code}", "name,zone", "{given} {surname}|{code}", "name - | name -"},
		{"name,ward", "{given} {surname}|{code}", "name,ward", "{given} {surname}|w{code}", "name - | name -"},
		{
			"name,site,wave",
			"{given} {surname}|x|1",
			"name,site,wave",
			"{given} {surname}|x|{code}",
			"name - category:wave | name - category:wave",
		},
		{"name,sex", "{given} {surname}|{male}", "name,sex", "{given} {surname}|{sex}", "name sex/0 | name sex"},
		{"dob,sex", "{y}|{male}", "dob,sex", "{y}|{sex}", "birth_year - | birth_year -"},
		{"house_no,street", "{house}|{street}", "street", "{street}", "- address | address"},
		{"house_no,street", "{house}|{street}", "address", "{house} {street}", "address address | address"},
	} {
		expect(t, test[4], people(test[0], test[1]), people(test[2], test[3]))
	}
}

func TestDateOrderFromTheOtherFile(t *testing.T) {
	for _, test := range [][3]string{
		{"03/04/1984", "05/06/1990", "birth_date/dmy | birth_date/dmy"},
		{"03/04/1984", "04/03/1984", "birth_date/dmy | birth_date/dmy"},
		{"03/04/1984", "12/25/1990", "birth_date/mdy | birth_date/mdy"},
		{"03/04/1984", "1984-03-04", "birth_date/mdy | birth_date/ymd"},
		{"1984-04-03", "03.04.1984", "birth_date/ymd | birth_date/dmy"},
		{"04/04/1984", "1990-01-02", "birth_date/dmy | birth_date/ymd"},
		{"84-03-25", "3-Mar-84", "birth_date/ymd | birth_date/dmy"},
	} {
		expect(t, test[2], sample("dob", test[0]), sample("dob", test[1]))
	}
}

func TestErrors(t *testing.T) {
	expectError(t, `column "dob", as in "03/04/1984"; set date_order`,
		sample("dob", "03/04/1984"), sample("dob", "1990-01-02"))
	expectError(t, "add a header row", sample("1,Maria Silva,1984-03-04,F", "2,Ana Lima,1990-01-02,F"))
	expectError(t, `people.csv has name and people.csv has dob; give their roles with Options.Config`,
		sample("name", "Ana"), sample("dob", "1990-01-02"))
}

func TestTooManyFields(t *testing.T) {
	s := sample("name")
	for i := range 2 * MaxFields {
		s.Header = append(s.Header, fmt.Sprint("q", i))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		row := []string{"Ana Lima"}
		for i := range 2 * MaxFields {
			row = append(row, fmt.Sprint("k", random.IntN(2+i/MaxFields*8)))
		}
		s.Rows = append(s.Rows, row)
	}
	got, err := Infer([]Sample{s}, nil)
	want := "name" + strings.Repeat(" -", MaxFields)
	if err != nil || len(got.Fields) != MaxFields || !strings.HasPrefix(describe(got), want) {
		t.Errorf("got %s, %v", describe(got), err)
	}
}

func BenchmarkInfer(b *testing.B) {
	template := "{n}|{given} {surname}|{woman} {surname}|{d}/{m}/{y}|{sex}|{ibge}"
	s := people("id,name,mother,dob,sex,municipality", template)
	for len(s.Rows) < 2000 {
		s.Rows = append(s.Rows, s.Rows...)
	}
	for b.Loop() {
		if _, err := Infer([]Sample{s, s}, nil); err != nil {
			b.Fatal(err)
		}
	}
}
