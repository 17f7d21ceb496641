// From OurAirports, which is in the public domain. Each line: IATA code, ICAO code, country, latitude, longitude, name.

/** The largest airports outside the United States, whose weather is watched. */
export const HUB_TABLE = `
SDL ESNN SE 62.528 17.444 Sundsvall-Härnösand Airport
ACC DGAA GH 5.605 -0.167 Kotoka International Airport
ADD HAAB ET 8.978 38.799 Addis Ababa Bole International Airport
AKL NZAA NZ -37.012 174.786 Auckland International Airport
ALA UAAA KZ 43.354 77.043 Almaty International Airport
ALG DAAG DZ 36.694 3.215 Houari Boumediene Airport
AMM OJAI JO 31.723 35.993 Queen Alia International Airport
AMS EHAM NL 52.309 4.764 Amsterdam Airport Schiphol
ARN ESSA SE 59.652 17.919 Stockholm-Arlanda Airport
ATH LGAV GR 37.936 23.945 Athens Eleftherios Venizelos International Airport
AUH OMAA AE 24.444 54.652 Abu Dhabi International Airport
BAH OBBI BH 26.267 50.638 Bahrain International Airport
BCN LEBL ES 41.297 2.078 Josep Tarradellas Barcelona-El Prat Airport
BEG LYBE RS 44.818 20.309 Belgrade Nikola Tesla Airport
BER EDDB DE 52.362 13.501 Berlin Brandenburg Airport
BEY OLBA LB 33.821 35.488 Beirut Rafic Hariri International Airport
BGW ORBI IQ 33.263 44.235 Baghdad International Airport / New Al Muthana Air Base
BKK VTBS TH 13.681 100.747 Suvarnabhumi Airport
BLR VOBL IN 13.198 77.706 Kempegowda International Airport
BNE YBBN AU -27.384 153.117 Brisbane International Airport
BOG SKBO CO 4.702 -74.147 El Dorado International Airport
BOM VABB IN 19.089 72.868 Chhatrapati Shivaji International Airport
BRU EBBR BE 50.901 4.484 Brussels Airport
BSB SBBR BR -15.869 -47.921 Presidente Juscelino Kubitschek International Airport
BUD LHBP HU 47.430 19.261 Budapest Liszt Ferenc International Airport
CAI HECA EG 30.112 31.397 Cairo International Airport
CAN ZGGG CN 23.392 113.299 Guangzhou Baiyun International Airport
CCS SVMI VE 10.601 -66.991 Simón Bolívar International Airport
CDG LFPG FR 49.013 2.550 Charles de Gaulle International Airport
CGK WIII ID -6.126 106.656 Soekarno-Hatta International Airport
CMB VCBI LK 7.181 79.884 Bandaranaike International Colombo Airport
CMN GMMN MA 33.368 -7.590 Mohammed V International Airport
CPH EKCH DK 55.618 12.656 Copenhagen Kastrup Airport
CPT FACT ZA -33.965 18.602 Cape Town International Airport
CTS RJCC JP 42.775 141.692 New Chitose Airport
CTU ZUUU CN 30.558 103.946 Chengdu Shuangliu International Airport
CUN MMUN MX 21.039 -86.874 Aeropuerto Internacional de Cancún
DAC VGHS BD 23.843 90.398 Hazrat Shahjalal International Airport
DAR HTDA TZ -6.878 39.203 Julius Nyerere International Airport
DEL VIDP IN 28.556 77.095 Indira Gandhi International Airport
DOH OTHH QA 25.273 51.608 Hamad International Airport
DPS WADD ID -8.748 115.167 Ngurah Rai (Bali) International Airport
DSS GOBD SN 14.670 -17.073 Blaise Diagne International Airport
DUB EIDW IE 53.429 -6.262 Dublin Airport
DUS EDDL DE 51.290 6.767 Düsseldorf Airport
DXB OMDB AE 25.253 55.364 Dubai International Airport
EDI EGPH GB 55.950 -3.372 Edinburgh Airport
EZE SAEZ AR -34.822 -58.536 Minister Pistarini International Airport
FCO LIRF IT 41.805 12.252 Rome–Fiumicino Leonardo da Vinci International Airport
FRA EDDF DE 50.037 8.561 Frankfurt Airport
GDL MMGL MX 20.525 -103.302 Aeropuerto Internacional Miguel Hidalgo
GIG SBGL BR -22.810 -43.251 Rio Galeão – Tom Jobim International Airport
GRU SBGR BR -23.432 -46.468 Guarulhos - Governador André Franco Montoro International Airport
GVA LSGG CH 46.238 6.109 Geneva Cointrin International Airport
GYD UBBB AZ 40.467 50.047 Heydar Aliyev International Airport
HAN VVNB VN 21.221 105.807 Noi Bai International Airport
HAV MUHA CU 22.989 -82.409 José Martí International Airport
HEL EFHK FI 60.317 24.963 Helsinki Vantaa Airport
HKG VHHH HK 22.309 113.915 Hong Kong International Airport
HND RJTT JP 35.552 139.780 Tokyo Haneda International Airport
ICN RKSI KR 37.469 126.451 Incheon International Airport
IKA OIIE IR 35.416 51.152 Imam Khomeini International Airport
ISB OPIS PK 33.549 72.826 Islamabad International Airport
IST LTFM TR 41.261 28.742 İstanbul Airport
JED OEJN SA 21.680 39.157 King Abdulaziz International Airport
JNB FAOR ZA -26.139 28.246 OR Tambo International Airport
KEF BIKF IS 63.985 -22.606 Keflavik International Airport
KHI OPKC PK 24.907 67.161 Jinnah International Airport
KIN MKJP JM 17.936 -76.787 Norman Manley International Airport
KIX RJBB JP 34.427 135.244 Kansai International Airport
KTM VNKT NP 27.697 85.359 Tribhuvan International Airport
KUL WMKK MY 2.746 101.710 Kuala Lumpur International Airport
KWI OKKK KW 29.227 47.969 Kuwait International Airport
LAD FNLU AO -8.858 13.231 Quatro de Fevereiro International Airport
LCA LCLK CY 34.875 33.625 Larnaca International Airport
LED ULLI RU 59.800 30.263 Pulkovo Airport
LGW EGKK GB 51.148 -0.190 London Gatwick Airport
LHR EGLL GB 51.471 -0.462 London Heathrow Airport
LIM SPJC PE -12.022 -77.114 Jorge Chávez International Airport
LIS LPPT PT 38.781 -9.136 Humberto Delgado Airport (Lisbon Portela Airport)
LOS DNMM NG 6.577 3.321 Murtala Muhammed International Airport
MAA VOMM IN 12.990 80.169 Chennai International Airport
MAD LEMD ES 40.472 -3.563 Adolfo Suárez Madrid–Barajas Airport
MAN EGCC GB 53.349 -2.280 Manchester Airport
MCT OOMS OM 23.593 58.284 Muscat International Airport
MEL YMML AU -37.673 144.843 Melbourne International Airport
MEX MMMX MX 19.435 -99.082 Aeropuerto Internacional Lic. Benito Juárez
MNL RPLL PH 14.509 121.020 Ninoy Aquino International Airport
MUC EDDM DE 48.354 11.786 Munich Airport
MVD SUMU UY -34.836 -56.026 Carrasco General Cesáreo L. Berisso International Airport
MXP LIMC IT 45.631 8.728 Malpensa International Airport
NAN NFFN FJ -17.755 177.443 Nadi International Airport
NBO HKJK KE -1.319 36.928 Jomo Kenyatta International Airport
NCE LFMN FR 43.658 7.216 Nice-Côte d'Azur Airport
NRT RJAA JP 35.765 140.386 Narita International Airport
ORY LFPO FR 48.723 2.379 Paris-Orly Airport
OSL ENGM NO 60.194 11.100 Oslo Airport, Gardermoen
OTP LROP RO 44.571 26.085 Henri Coandă International Airport
PEK ZBAA CN 40.080 116.585 Beijing Capital International Airport
PER YPPH AU -31.940 115.967 Perth International Airport
PKX ZBAD CN 39.510 116.411 Beijing Daxing International Airport
PMI LEPA ES 39.552 2.739 Palma de Mallorca Airport
PRG LKPR CZ 50.101 14.260 Václav Havel Airport Prague
PTY MPTO PA 9.071 -79.383 Tocumen International Airport
PVG ZSPD CN 31.143 121.805 Shanghai Pudong International Airport
RIX EVRA LV 56.924 23.971 Riga International Airport
RUH OERK SA 24.958 46.699 King Khaled International Airport
SAW LTFJ TR 40.899 29.309 Istanbul Sabiha Gökçen International Airport
SCL SCEL CL -33.393 -70.786 Comodoro Arturo Merino Benítez International Airport
SDQ MDSD DO 18.430 -69.669 Las Américas International Airport
SGN VVTS VN 10.819 106.652 Tan Son Nhat International Airport
SIN WSSS SG 1.350 103.994 Singapore Changi Airport
SJO MROC CR 9.994 -84.209 Juan Santamaría International Airport
SOF LBSF BG 42.697 23.411 Sofia Airport
SVO UUEE RU 55.973 37.415 Sheremetyevo International Airport
SYD YSSY AU -33.946 151.177 Sydney Kingsford Smith International Airport
SZX ZGSZ CN 22.639 113.811 Shenzhen Bao'an International Airport
TAS UTTT UZ 41.258 69.281 Tashkent International Airport
TBS UGTB GE 41.669 44.955 Tbilisi International Airport
TLL EETN EE 59.413 24.833 Lennart Meri Tallinn Airport
TLV LLBG IL 32.011 34.887 Ben Gurion International Airport
TPE RCTP TW 25.078 121.233 Taiwan Taoyuan International Airport
TUN DTTA TN 36.851 10.227 Tunis Carthage International Airport
UIO SEQM EC -0.125 -78.354 Mariscal Sucre International Airport
VIE LOWW AT 48.110 16.570 Vienna International Airport
VNO EYVI LT 54.634 25.286 Vilnius International Airport
WAW EPWA PL 52.166 20.967 Warsaw Chopin Airport
WDH FYWH NA -22.480 17.471 Hosea Kutako International Airport
YEG CYEG CA 53.310 -113.580 Edmonton International Airport
YHZ CYHZ CA 44.881 -63.509 Halifax / Stanfield International Airport
YOW CYOW CA 45.322 -75.669 Ottawa Macdonald-Cartier International Airport
YUL CYUL CA 45.471 -73.741 Montreal / Pierre Elliott Trudeau International Airport
YVR CYVR CA 49.194 -123.184 Vancouver International Airport
YWG CYWG CA 49.910 -97.240 Winnipeg / James Armstrong Richardson International Airport
YYC CYYC CA 51.114 -114.020 Calgary International Airport
YYZ CYYZ CA 43.677 -79.631 Lester B. Pearson International Airport
ZRH LSZH CH 47.458 8.548 Zürich Airport
`;
