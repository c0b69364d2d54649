"""Common English words whose Bengali spelling the rules of `loanwords` do not rank first.

Either English spells them irregularly (`busy`, `colonel`), Bengali has its own convention (`sir`),
or a regular reading is a frequent native word (`chair`, চার). The list is model-written.
"""

import unicodedata
from itertools import batched

_ENTRIES = """
    aisle আইল  angle অ্যাঙ্গেল  answer আনসার  aunty আন্টি  ballet ব্যালে  beauty বিউটি  blood ব্লাড
    blue ব্লু  bomb বম্ব  boss বস  bottle বোতল  bouquet বুকে  break ব্রেক  buffet বুফে  bureau ব্যুরো
    business বিজনেস  busy বিজি  bye বাই  cable ক্যাবল  chair চেয়ার  chef শেফ  cheque চেক
    china চায়না  colonel কর্নেল  color কালার  colour কালার  cool কুল  cough কফ  country কান্ট্রি
    couple কাপল  cousin কাজিন  dear ডিয়ার  debt ডেট  design ডিজাইন  designer ডিজাইনার  door ডোর
    double ডাবল  doubt ডাউট  engineer ইঞ্জিনিয়ার  enough এনাফ  eye আই  floor ফ্লোর  foreign ফরেন
    french ফ্রেঞ্চ  fruit ফ্রুট  guess গেস  guest গেস্ট  guide গাইড  half হাফ  heart হার্ট  height হাইট
    hello হ্যালো  honest অনেস্ট  honours অনার্স  hour আওয়ার  idea আইডিয়া  iron আয়রন
    island আইল্যান্ড  judge জজ  juice জুস  key কি  language ল্যাঙ্গুয়েজ  laugh লাফ  league লীগ
    lemon লেমন  lieutenant লেফটেন্যান্ট  listen লিসেন  maam ম্যাম  minute মিনিট  monday মানডে
    money মানি  movie মুভি  muscle মাসল  nine নাইন  ocean ওশান  once ওয়ান্স  one ওয়ান  orange অরেঞ্জ
    people পিপল  police পুলিশ  pretty প্রিটি  psychology সাইকোলজি  queue কিউ  real রিয়েল
    receipt রিসিট  recipe রেসিপি  resign রিজাইন  restaurant রেস্টুরেন্ট  rough রাফ  route রুট
    routine রুটিন  scene সিন  schedule শিডিউল  science সায়েন্স  second সেকেন্ড  shoe শু  sign সাইন
    signature সিগনেচার  sir স্যার  soup স্যুপ  sugar সুগার  suit স্যুট  sure শিওর  table টেবিল
    teacher টিচার  theatre থিয়েটার  tie টাই  tissue টিস্যু  touch টাচ  tough টাফ  tour ট্যুর
    tuition টিউশন  two টু  tyre টায়ার  unique ইউনিক  visa ভিসা  water ওয়াটার  wednesday ওয়েডনেসডে
    who হু  wire ওয়্যার  women উইমেন  zone জোন
"""
IRREGULAR_LOANWORDS = dict(batched(unicodedata.normalize("NFC", _ENTRIES).split(), 2, strict=True))
"""Normalized Bengali words, by their English spelling."""
