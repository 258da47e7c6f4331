"""The words of bylines, in many languages. `Phrases` says how they match."""

from melva_core.extract.phrases import Phrases

# What stands before a name. `AUTHOR` needs a colon, or an element of its own.
BY = Phrases(
    """by, written by, posted by, published by, story by, words by, text by, reported by, von,
    geschrieben von, text von, ein artikel von, ein beitrag von, par, écrit par, publié par, rédigé par,
    por, escrito por, publicado por, di, scritto da, a cura di, door, geschreven door, av, af,
    skrevet av, skrevet af, eftir, przez, oleh, bởi, από, بقلم, מאת, โดย"""
)
AUTHOR = Phrases(
    """author, authors, writer, reporter, text, autor, autorin, autoren, autora, autores, autore,
    autrice, auteur, auteurs, auteure, texte, texto, tekst, teksti, autorka, autoři, autorius, autors,
    avtor, szerző, írta, yazar, yazan, författare, forfatter, kirjoittaja, höfundur, penulis, tác giả,
    автор, авторы, автори, текст, συντάκτης, الكاتب, كتب, نویسنده, लेखक, ผู้เขียน, 作者, 记者, 記者,
    著者, 筆者, 執筆者, 撰文, 文, 작성자, 글쓴이, 글"""
)
# What may follow a name, and is none.
ROLE = Phrases(
    """staff, writer, reporter, correspondent, editor, contributor, columnist, redakteur*,
    korrespondent*, journalist*, correspondant*, corresponsal, periodista, giornalista, inviat*,
    корреспондент, 기자, 특파원, 记者, 記者"""
)
# After a name and a comma, these tell of its bearer's post or employer, or credit a picture.
POST = Phrases(
    """senior, chief, head of, analyst, director, manager, officer, president, professor, founder, ceo,
    producer, critic, consultant, researcher, university, institute, press, news, ltd, inc, gmbh, photo,
    photos, foto, fotos"""
)
# Before a name, these credit other work than writing.
OTHER_CREDIT = Phrases(
    """reviewed, edited, checked, translat*, photo*, illustrat*, foto*, übersetz*, geprüft, tradu*, relu,
    revisado"""
)
AND = (
    "and",
    "&",
    "und",
    "et",
    "y",
    "e",
    "en",
    "og",
    "och",
    "ja",
    "i",
    "a",
    "és",
    "și",
    "ve",
    "dan",
    "và",
    "и",
    "та",
    "και",
)
# The small words within names.
PARTICLES = frozenset(
    {
        "de",
        "del",
        "della",
        "di",
        "da",
        "das",
        "do",
        "dos",
        "du",
        "la",
        "le",
        "van",
        "von",
        "der",
        "den",
        "ter",
    }
    | {"ten", "zu", "af", "al", "el", "bin", "binti", "ben", "y", "e", "i", "los", "las"}
)
NOBODY = frozenset({"null", "none", "undefined", "unknown", "n/a", "author", "array", "false", "by"})

PUBLISHED = Phrases(
    """publi*, posted, created, veröffentlicht, erstellt, erschienen, pubblicat*, gepubliceerd,
    geplaatst, opublikowan*, dodano, vydáno, julkaistu, udgivet, offentliggjort, birt, paskelbta,
    megjelent, yayın*, diterbitkan, đăng, опубликован*, опублікован*, δημοσ*, نشر, פורסם, प्रकाशित,
    เผยแพร่, 发布, 發布, 發佈, 发表, 公開, 投稿, 掲載, 配信, 입력, 등록, 작성"""
)
DATE = Phrases("date, datum, fecha, data, dato, tarih, tanggal, ngày, дата, 日付, 日期, 时间, 時間, 날짜")
MODIFIED = Phrases(
    """updat*, modif*, edited, revised, reviewed, last, as of, aktualis*, geändert, bearbeitet, zuletzt,
    stand, mis à jour, mise à jour, màj, actuali*, atualiz*, aggiorna*, bijgewerkt, gewijzigd, uppdater*,
    oppdater*, opdater*, päivitetty, uppfært, aktualiz*, zaktualiz*, atnaujinta, frissít*, güncelle*,
    diperbarui, cập nhật, обновл*, изменен*, оновлен*, ενημέρωσ*, ενημερώθ*, تحديث, עודכן, अपडेट, อัปเดต,
    แก้ไข, 更新, 修改, 수정, 업데이트"""
)
# Before a date, these make it a term or a number.
TERM = Phrases(
    """close, closes, closing, deadline, until, due, expires, ends, starts, version, vol, bis, jusqu'au,
    hasta, entro"""
)
# The links and buttons of an advert for a job or an event.
RESPOND = Phrases(
    """apply, apply now, apply for this job, apply online, bewerben, jetzt bewerben, postuler, solliciteer,
    solliciteren, candidati, inscribirme, aplikuj, откликнуться, buy tickets, get tickets, book tickets,
    tickets kaufen, comprar entradas"""
)

# The words by which markup names an element.
AUTHOR_NAMES = frozenset(
    {
        "author",
        "authors",
        "authorname",
        "byline",
        "writer",
        "autor",
        "autoren",
        "autore",
        "auteur",
        "reporter",
    }
)
PUBLISHED_NAMES = frozenset({"published", "publish", "publication", "pubdate", "posted", "created"})
MODIFIED_NAMES = frozenset({"updated", "update", "modified", "lastmod", "edited", "aktualisiert"})
DATE_NAMES = PUBLISHED_NAMES | {
    "date",
    "time",
    "timestamp",
    "datetime",
    "dateline",
    "datum",
    "fecha",
    "byline",
}
CREDIT_NAMES = frozenset(
    {"caption", "credit", "credits", "copyright", "photo", "photographer", "bio", "quote"}
)
# The folders of a site that hold its authors' pages.
AUTHOR_FOLDERS = (
    "author authors autor autoren autores autore autori auteur auteurs writer writers journalist journalists "
    "journaliste reporter reporters by forfatter yazar yazarlar tac-gia signataires"
)

# The keys under which scripts hold an article's values, in lower case and without underscores.
TITLE_KEYS = ("headline", "title")
AUTHOR_KEYS = ("authors", "author", "byline", "authorname")
DATE_KEYS = (
    *("datepublished", "firstpublishedat", "firstpublicationdate", "firstpublishdate", "publishedat"),
    *("publisheddate", "publishdate", "publicationdate", "publishedtime", "pubdate", "postdate", "published"),
)
