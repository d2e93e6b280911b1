"""The terms that headings are read by: in lower case, without accents, and with nothing between words."""


def _terms(text: str) -> frozenset[str]:
    return frozenset(text.split())


PEOPLE = _terms(
    """actor applicant approver artist assignee athlete attorney author borrower cardholder caregiver
    cashier claimant clinician coach contestant cust customer defendant dentist doctor empleado employee
    inspector instructor interviewer kunde kunden lawyer login manager mitarbeiter nurse paciente
    participant passenger patient person physician player policyholder professor pupil recruiter requester
    reviewer salesman salesperson student submitter supervisor surgeon teacher technician therapist tutor
    user
    医生 员工 学生 客户 患者 用户 联系人 负责人"""
)
"""As a whole heading, these name individuals."""

ROLES = _terms(
    """advisor agent analyst attendee beneficiary buyer caller candidate child citizen client cliente
    consultant contact courier creator donor driver emp engineer father guardian guest holder individual
    insured kin landlord member mother officer owner pat payee provider recipient rep reporter
    representative resident respondent sender spouse staff subj subscriber tenant victim visitor voter who
    witness worker"""
)
"""These may name individuals, but also firms or kinds: an `agent` can be a drug."""

ANYONE = PEOPLE | ROLES

ACTIONS = _terms(
    """approved assigned created entered handled modified reported requested reviewed submitted updated"""
)
"""With "by" or "to", these name individuals."""

NAME_WORDS = _terms("naam name names nm nom nombre nome 名前 이름")

PERSON_NAMES = _terms(
    """achternaam apellido apellidos cognome firstname fname forename fullname givenname lastname lname
    maidenname middlename nachname namefirst namelast nazwisko nombrecompleto nomecompleto preferredname
    prenom sobrenome surname voornaam vorname имя фамилия фио
    名字 姓名 氏名 성명"""
)
"""Only people have these."""

PERSONAL_NUMBERS = _terms(
    """aadhaar aadhar bankaccount bsn cedula cellphone celular contactinfo cpf creditcard curp dni
    driverlicence driverlicense driverslicence driverslicense fax iban idcard itin mobilephone movil mrn
    msisdn nationalid nationalinsurance nhs nid nie nif nin nino nric passport personnummer pesel phone
    socialinsurance socialsecurity socsec ssn taxid tel telefon telefone telefono telephone whatsapp телефон
    手机 电话 身份证 電話 전화"""
)
"""Phones, national ids and payment cards."""

PERSONAL_NUMBERS_AT_END = _terms("caller cell contact handy mob mobile ph phn rut sin social tin")
"""Elsewhere in a heading these mean something else, as in `mobile_users`."""

ADDRESSES = _terms("addr address email street 住所 地址")

ID_WORDS = _terms("guid id uuid 学号 工号 序号 番号 编号")

NUMBER_WORDS = _terms("# nbr no nr num number numero nummer")

RECORDS = _terms(
    """account acct application booking card case claim contract device entry household invoice item loan
    obs observation order policy product rec receipt record ref reference registration row sample school seq
    serial session store study subject ticket tracking trans transaction trial txn"""
)
"""Things that are numbered, as in `invoice_no`."""

COUNTERS = _terms("i idx index line n rowindex slno sno srno")
"""As a whole heading, these may be row numbers."""

THINGS = _terms(
    """airline airport animal app area bank batch branch brand breed business campaign carrier category
    center centre channel city class clinic color colour common company condition country county course day
    department dept device diagnosis disease district division dose drink drug entity event facility field
    file film firm game group hospital hotel ingredient inst institution isbn item job language location lot
    make manufacturer material menu merchant mfr model month movie neighborhood neighbourhood org
    organisation organization os package page park part place plan plant product program project province
    region restaurant route school scientific service shop site sku song species state station store street
    supplier table team test town type unit university variable variety vendor venue village ward wine
    zone"""
)
"""These have names and codes of their own, which may look like those of people."""

QUANTITIES = _terms(
    """age alter altitude amount angle annee ano area atomic avg balance budget capacity celsius cm
    concentration cost count current cycle date day deg degree depth diameter distance dosage dose duration
    edad elapsed elevation energy epoch experience floor force frequency generation grade height hour idade
    income iteration jahr kg km lag length level load mass max mean mg mile min minute ml mm month ms paid
    pct percent percentile period point population power pressure price qty quarter rain rainfall rank rate
    rating revenue reynolds round salary sale score season second size speed step sum t temp temperature
    tenure time total value volume wage week weight width x year yr
    年份 年齢 年龄"""
)
"""Quantities and their units."""

FREE_TEXT = _terms("comment comments description feedback note notes remark remarks")

PLACES = _terms("continent country geo geography market region server territory theater theatre")

REGIONS = _terms("africa anz apac apj asean asia dach emea eune europe euw intl latam mea mena oceania")
"""These stand beside NA, for North America."""

AMERICA = frozenset({"amer", "america", "americas", "north america"})
"""Beside these, NA must mean something else."""

VERSIONS = _terms(
    """build chapter clause code diagnosis edition firmware icd paragraph release rev revision section ver
    version"""
)
"""Under these, 3.10 is not 3.1."""

DURATIONS = _terms(
    """dauer delay downtime duration duree dwell elapsed interval lap latency length pace runtime spent
    taken uptime wait waited waiting"""
)
