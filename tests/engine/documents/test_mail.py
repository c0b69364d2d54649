from email.message import EmailMessage

import pytest

from ishara.engine.documents.registry import read_document
from ishara.training.adaptation.document_collector import Document, collect_documents

USER = "Mira Haddad <mira@example.org>"
OMAR = "Omar <omar@example.org>"
RINA = "Rina <rina@example.org>"
RLE, POP = "\N{RIGHT-TO-LEFT EMBEDDING}", "\N{POP DIRECTIONAL FORMATTING}"


def create_message(body, sender=USER, recipient=OMAR, headers=(), **options):
    message = EmailMessage()
    for name, value in {
        "From": sender,
        "To": recipient,
        "Subject": "Figs",
        **dict(headers),
    }.items():
        message[name] = value
    message.set_content(body, **options)
    return message.as_bytes()


def create_mailbox(*raw_messages):
    return b"".join(
        b"From - Mon Jan  5 09:00:00 2026\n" + raw_message + b"\n" for raw_message in raw_messages
    )


@pytest.fixture
def collect_texts(tmp_path):
    """Write the files, with "_" in a keyword for ".", and return each text or skip reason."""

    def collect(**files):
        for name, data in files.items():
            (tmp_path / name.replace("_", ".")).write_bytes(data)
        return [
            item.text if isinstance(item, Document) else str(item.reason)
            for item in collect_documents([tmp_path])
        ]

    return collect


@pytest.mark.parametrize(
    "trailer",
    [
        "> theirs",
        f"On Mon, 5 Jan 2026 at 09:00, {OMAR} wrote:\n\n> theirs",
        "On Mon, Jan 5, 2026 at 9:00 AM Omar <\nomar@example.org> wrote:\n> theirs",
        "On 05/01/2026, Omar wrote:\ntheirs",
        f"{RLE}في الاثنين، ٥ يناير ٢٠٢٦ في ٩:٠٠ ص تمت كتابة ما يلي بواسطة {OMAR}:{POP}\n> كلامه",
        "في ٥ يناير ٢٠٢٦، الساعة ٩:٠٠، كتب عمر:\nكلامه",
        f"সোম, ৫ জানু, ২০২৬ ৯:০০ AM তারিখে {RINA} লিখেছেন:\n> তার কথা",
        "From: Omar\nSent: Monday\nTo: Mira\nSubject: Figs\n\ntheirs",
        "من: عمر\nتم الإرسال: الاثنين\nإلى: ميرا\nالموضوع: التين\n\nكلامه",
        "প্রেরক: রিনা\nতারিখ: সোমবার\nবিষয়: ডুমুর\n\nতার কথা",
        "-----Original Message-----\ntheirs",
        "-------- الرسالة الأصلية --------\nكلامه",
        "---------- Forwarded message ---------\ntheirs",
        "-- \nGardener, North Wall Ltd",
        "Mira Haddad\nGardener, North Wall Ltd",
        "Sent from my iPhone",
        "أُرسلت من الـ iPhone",
        "আমার iPhone থেকে পাঠানো",
    ],
)
def test_quotes_and_signatures_are_removed(collect_texts, trailer):
    assert collect_texts(a_eml=create_message(f"They are ripe.\n\n{trailer}\n")) == [
        "They are ripe."
    ]


@pytest.mark.parametrize("sign_off", ["Best regards,", "مع خالص التحية،", "শুভেচ্ছান্তে,"])
def test_sign_off_is_kept_and_signature_is_removed(collect_texts, sign_off):
    body = f"They are ripe.\n{sign_off}"
    assert collect_texts(a_eml=create_message(f"{body}\nM. Haddad\nGardener")) == [body]


@pytest.mark.parametrize(
    "body",
    [
        "In 1925 the poet wrote:\nA fig is a secret.",
        "From: here to there is far.\nCome anyway.",
        "Hello,\nThanks!\nThey were lovely.",
    ],
)
def test_text_that_resembles_a_header_or_sign_off_is_kept(collect_texts, body):
    assert collect_texts(a_eml=create_message(body)) == [body]


def test_inline_replies_are_kept(collect_texts):
    plain = f"On 5 Jan 2026, {OMAR} wrote:\n> Ripe?\nYes.\n> Sweet?\nVery."
    html = (
        "<div class=moz-cite-prefix>On 5 Jan, Omar wrote:</div><blockquote>Ripe?</blockquote>Yes."
        "<div class=gmail_quote><p>Sweet?</div>Very.<div class=gmail_signature>Gardener</div>"
    )
    assert (
        collect_texts(a_eml=create_message(plain), b_eml=create_message(html, subtype="html"))
        == ["Yes.\nVery."] * 2
    )


def test_wrapped_lines_are_joined(collect_texts):
    lines = ["We sat under the tree until the light was gone, and talked about what", "to plant."]
    flowed = create_message("We sat \nand talked.", params={"format": "flowed"})
    texts = collect_texts(a_eml=create_message("\n".join(lines)), b_eml=flowed)
    assert texts == [" ".join(lines), "We sat and talked."]


def test_correct_and_mislabeled_charsets_are_decoded(collect_texts):
    text = "ذهبت إلى المدرسة في الصباح"
    mislabeled = create_message(text, cte="8bit").replace(b"utf-8", b"iso-8859-1")
    assert collect_texts(
        a_eml=create_message(text, charset="windows-1256", cte="base64"),
        b_eml=mislabeled,
        c_eml=create_message(text, cte="8bit").decode().replace("\n", "\r\n").encode("utf-16"),
    ) == [text] * 3  # fmt: skip


@pytest.mark.parametrize(
    ("name", "line_end"), [("Inbox", b"\n"), ("Inbox", b"\r\n"), ("All_MBOX", b"\r")]
)
def test_user_is_the_most_frequent_participant_not_the_most_frequent_sender(
    collect_texts, name, line_end
):
    data = create_mailbox(
        *[create_message("His.", OMAR, USER)] * 3,
        create_message("Hers.", RINA, USER),
        create_message("Mine.\n\nFrom now on too.", USER, RINA),
        create_message("At work.", "Mira Haddad <m@example.com>", RINA),
    )
    texts = collect_texts(**{name: data.replace(b"\n", line_end)})
    assert texts == ["Mine.\n\nFrom now on too.", "At work."]


def test_received_mail_is_not_learned(collect_texts):
    (reason,) = collect_texts(
        in_mbox=create_mailbox(
            create_message("His.", OMAR, USER), create_message("Hers.", RINA, USER)
        )
    )
    assert "only text written by other people" in reason


def test_user_is_inferred_across_message_files(collect_texts):
    text, reason = collect_texts(
        a_eml=create_message("Mine."), b_eml=create_message("Hers.", RINA, USER)
    )
    assert text == "Mine."
    assert "b.eml contains only text written by other people" in reason


def test_user_is_ambiguous_in_a_mailing_list_archive(collect_texts):
    posts = [
        create_message("Hi.", sender, "all@example.org", {"List-Id": "all"})
        for sender in (USER, OMAR, RINA)
    ]
    (reason,) = collect_texts(list_mbox=create_mailbox(*posts))
    assert "cannot be identified among the senders" in reason


def test_encrypted_message_is_skipped_and_counted(collect_texts):
    encrypted_message = create_message(
        "-----BEGIN PGP MESSAGE-----\nhQEMA\n-----END PGP MESSAGE-----"
    )
    text, reason = collect_texts(
        sent_mbox=create_mailbox(encrypted_message, create_message("Mine."))
    )
    assert text == "Mine."
    assert reason.endswith("left out: 1.")


def test_read_document_keeps_quotes_and_signature(tmp_path):
    body = "Yes.\n> Ripe?\n--\nMira"
    (tmp_path / "a.eml").write_bytes(create_message(body, OMAR, USER))
    assert read_document(tmp_path / "a.eml") == f"Figs\n\n{body}"


@pytest.mark.parametrize(
    ("name", "value", "is_deleted"),
    [
        ("X-Mozilla-Status", "0009", True),
        ("X-Mozilla-Status", "001b", True),
        ("X-Mozilla-Status", "0011", False),
        ("X-Mozilla-Status", "invalid", False),
        ("X-Mozilla-Status2", "00200000", True),
        ("X-Mozilla-Status2", "00800000", False),
        ("X-Evolution", "0000002a-0012", True),
        ("X-Evolution", "0000002a-0010", False),
        ("Status", "ROD", True),
        ("Status", "RO", False),
        ("X-Status", "AD", True),
        ("X-Gmail-Labels", "Sent,Trash", True),
        ("X-Gmail-Labels", "Spam, Unread", True),
        ("X-Gmail-Labels", "تم فتحها,المهملات", True),
        ("X-Gmail-Labels", "ট্র্যাশ", True),
        ("X-Gmail-Labels", "Sent,Trash collection", False),
        ("X-GM-LABELS", r'("\\Sent" "\\Trash")', True),
        ("X-Keywords", "$Junk", True),
        ("X-Keywords", "$NotJunk", False),
    ],
)
def test_deleted_messages_are_not_learned(collect_texts, tmp_path, name, value, is_deleted):
    data = create_mailbox(
        create_message("Flagged.", headers={name: value}), create_message("Kept.")
    )
    assert collect_texts(sent_mbox=data) == (["Kept."] if is_deleted else ["Flagged.", "Kept."])
    assert ("Flagged." not in read_document(tmp_path / "sent.mbox")) == is_deleted


@pytest.mark.parametrize(
    ("name", "is_deleted"),
    [
        ("cur/1767603600.M1.host!2,ST", True),
        ("cur/1767603600.M1.host!2,S", False),
        ("Trash/cur/1767603600.M1.host!2,S", True),
        ("Trash", True),
        ("Trash.sbd/Projects", True),
        ("Deleted Messages.mbox/mbox", True),
        ("Junk/a.eml", True),
        ("bin/mail/Sent", False),
    ],
)
def test_trash_mailboxes_and_trashed_maildir_messages_are_skipped(
    collect_texts, tmp_path, name, is_deleted
):
    path = tmp_path / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(create_mailbox(create_message("Mine.")))
    assert collect_texts() == [
        f"{path} holds only deleted mail or spam." if is_deleted else "Mine."
    ]


def create_raw_message(content_type, body):
    return f"From: {USER}\nTo: {OMAR}\nContent-Type: {content_type}\n\n".encode() + body


def join_parts(boundary, *parts):
    return "".join(f"--{boundary}\n{part}\n" for part in parts) + f"--{boundary}--"


@pytest.mark.parametrize("charset", ["iso-8859-1", "latin1", "iso-8859-15", "windows-1252"])
def test_latin1_mail_is_read_as_windows_1252(collect_texts, charset):
    data = create_raw_message(f"text/plain; charset={charset}", b"I don\x92t\x85 we\x92ll see.")
    assert collect_texts(a_eml=data) == ["I don’t… we’ll see."]


IMAGE_PART = "Content-Type: image/png\nContent-Disposition: inline; filename=a.png\n\nPNG"
PLAIN_PART, HTML_PART = "Content-Type: text/plain\n\n", "Content-Type: text/html\n\n<p>"
MIXED_HTML_PART = "Content-Type: multipart/mixed; boundary=inner\n\n" + join_parts(
    "inner", HTML_PART + "One.", IMAGE_PART, HTML_PART + "Two."
)


@pytest.mark.parametrize(
    ("subtype", "parts"),
    [
        ("mixed", [PLAIN_PART + "One.", IMAGE_PART, PLAIN_PART + "Two."]),
        ("mixed", ["\nOne.", HTML_PART + "Two."]),
        ("mixed", ["\nOne.\nTwo.", "Content-Disposition: attachment\n\nAttached."]),
        ("mixed", ["\nOne.\nTwo.", "Content-Disposition: inline; filename=a.txt\n\nAttached."]),
        ("mixed", ["\nOne.\nTwo.", f"Content-Type: message/rfc822\n\nFrom: {OMAR}\n\nHis."]),
        ("alternative", [PLAIN_PART + "Plain.", MIXED_HTML_PART]),
        ("alternative", ["\nOne.\nTwo.", "Content-Type: text/calendar\n\nBEGIN:VCALENDAR"]),
        ("related", [HTML_PART + "One.<p>Two.", HTML_PART + "Resource."]),
    ],
)
def test_each_displayed_text_part_is_read_once(collect_texts, subtype, parts):
    body = join_parts("outer", *parts).encode()
    data = create_raw_message(f"multipart/{subtype}; boundary=outer", body)
    assert collect_texts(a_eml=data) == ["One.\nTwo."]


def test_html_mail_keeps_rows_and_items_and_drops_hidden_and_quoted_text(collect_texts):
    html = (
        "<div style='display:none'>preheader</div><table><tr><td><p>Hello.<ol><li>one</ol>"
        "<table><tr><th>Site<th>Password<tr><td><td>quenzibar<blockquote>His.</blockquote></table>"
    )
    expected = "Hello.\n1. one\nSite\tPassword\n\tquenzibar"
    assert collect_texts(a_eml=create_message(html, subtype="html")) == [expected]


def test_deeply_nested_message_is_skipped_and_counted(collect_texts):
    nested = create_raw_message("message/rfc822", b"Content-Type: message/rfc822\n\n" * 5000)
    text, reason = collect_texts(sent_mbox=create_mailbox(nested, create_message("Mine.")))
    assert text == "Mine."
    assert reason.endswith("left out: 1.")
