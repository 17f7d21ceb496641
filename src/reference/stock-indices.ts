import type { Instrument } from "./instruments.js";

const index = (symbol: string, name: string): Instrument => ({ symbol, name, display: name });

/**
 * Each country's main stock index, by alpha-2 code. Yahoo has nothing for those of CL and PE, and has been seen to stop
 * updating those of AR and RU. Those of AE, CZ, EG, HU, RO and SA have a price but hardly any daily bars. The symbols
 * for GR and PL are untried.
 */
export const STOCK_INDICES: ReadonlyMap<string, Instrument> = new Map(
  Object.entries({
    AE: index("DFMGI.AE", "DFM General"),
    AR: index("^MERV", "MERVAL"),
    AT: index("^ATX", "ATX"),
    AU: index("^AXJO", "ASX 200"),
    BE: index("^BFX", "BEL 20"),
    BR: index("^BVSP", "Bovespa"),
    CA: index("^GSPTSE", "TSX Composite"),
    CH: index("^SSMI", "SMI"),
    CN: index("000001.SS", "SSE Composite"),
    CZ: index("FPXAA.PR", "PX Prague"),
    DE: index("^GDAXI", "DAX"),
    DK: index("^OMXC25", "OMX Copenhagen 25"),
    EG: index("^CASE30", "EGX 30"),
    ES: index("^IBEX", "IBEX 35"),
    FI: index("^OMXH25", "OMX Helsinki 25"),
    FR: index("^FCHI", "CAC 40"),
    GB: index("^FTSE", "FTSE 100"),
    GR: index("GD.AT", "Athens General"),
    HK: index("^HSI", "Hang Seng"),
    HU: index("^BUX.BD", "BUX"),
    ID: index("^JKSE", "Jakarta Composite"),
    IE: index("^ISEQ", "ISEQ Overall"),
    IL: index("^TA125.TA", "TA-125"),
    IN: index("^BSESN", "BSE Sensex"),
    IT: index("FTSEMIB.MI", "FTSE MIB"),
    JP: index("^N225", "Nikkei 225"),
    KR: index("^KS11", "KOSPI"),
    MX: index("^MXX", "IPC Mexico"),
    MY: index("^KLSE", "KLCI"),
    NL: index("^AEX", "AEX"),
    NO: index("OSEBX.OL", "Oslo Børs Benchmark"),
    NZ: index("^NZ50", "NZX 50"),
    PH: index("PSEI.PS", "PSEi"),
    PL: index("WIG20.WA", "WIG 20"),
    PT: index("PSI20.LS", "PSI"),
    RO: index("^BET.RO", "BET"),
    RU: index("IMOEX.ME", "MOEX"),
    SA: index("^TASI.SR", "Tadawul"),
    SE: index("^OMX", "OMX Stockholm 30"),
    SG: index("^STI", "STI"),
    TH: index("^SET.BK", "SET"),
    TR: index("XU100.IS", "BIST 100"),
    TW: index("^TWII", "TAIEX"),
    US: index("^GSPC", "S&P 500"),
    ZA: index("^J203.JO", "JSE All Share"),
  }),
);
