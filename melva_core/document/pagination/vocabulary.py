"""The words on the controls of listings, in many languages. Case and accents do not count."""

NEXT = """
next forward onward nächste nächster nächstes naechste weiter vor vorwärts suivant suivante suivants
suivantes suiv siguiente siguientes sig próximo próxima próximos próximas seguinte seguintes avançar
successivo successiva successivi successive succ prossimo prossima avanti seguente volgende verder nästa neste
næste næsta seuraava seuraavat järgmine edasi nākamā nākamais tālāk kitas sekantis toliau pirmyn następna
następny następne dalej další následující ďalšia ďalší ďalšie ďalej nasledujúca naslednja naprej sljedeća
sljedeći slijedeća sledeća sledeći dalje következő tovább următoarea următorul următor următoare înainte
sonraki ileri növbəti keyingi següent seguent hurrengoa nesaf tjetër tjetra selanjutnya berikutnya berikut
seterusnya lanjut susunod inayofuata tiếp sau следующая следующий следующие след далее дальше вперёд
наступна наступний наступні далі следваща следващата напред следећа следна келесі επόμενη επόμενο επόμενα
επόμενος הבא הבאה التالي التالى التالية بعدی بعد اگلا अगला अगले अगली आगे पुढील পরবর্তী পরের அடுத்து அடுத்த
తదుపరి შემდეგი հաջորդ ถัดไป ต่อไป 下一 下页 下頁 后页 後頁 后一 後一 次 つぎ 다음
"""
# A blog goes on with its older posts.
OLDER = """
older earlier ältere anciens anciennes antiguas antiguos antigas antigos vecchi oudere äldre eldre ældre
vanhemmat starsze starší staršie starije régebbi vechi eski lama cũ старые старіші ранее παλαιότερες ישנים
أقدم الأقدم 较早 較舊 较旧 過去 古い
"""
PREVIOUS = """
previous prev back newer zurück vorherige vorige neuere précédent précédente précédents anterior anteriores
precedente precedenti indietro föregående forrige edellinen poprzednia poprzedni předchozí előző önceki
sebelumnya trước предыдущая предыдущие назад попередня προηγούμενη הקודם السابق السابقة قبلی पिछला ก่อนหน้า 上一
上页 上頁 前へ 前の 이전
"""
ENDS = """
last first end letzte erste ende dernier dernière première fin último última primera primeira ultimo laatste
eerste sista siste sidste viimeinen ostatnia poslední utolsó son terakhir cuối последняя первая конец остання
τελευταία אחרון האחרון الأخيرة الأخير آخر สุดท้าย 尾页 末页 尾頁 末頁 最后 最後 首页 最初 마지막 처음 맨끝
"""
PAGE = """
page pg seite página pagina pág sida side síða sivu leht lapa puslapis strona stronę strana stránka stranica
stran oldal sayfa halaman laman trang страница страницу стр сторінка σελίδα עמוד העמוד דף الصفحة صفحة صفحه
पृष्ठ पेज পাতা หน้า 页 頁 ページ 페이지
"""
# What a listing holds, in the plural.
RECORDS = """
posts entries results items products articles stories news jobs listings offers events topics threads records
rows beiträge einträge ergebnisse produkte artikel angebote résultats produits offres annonces billets
entradas resultados productos artículos noticias ofertas postagens produtos artigos risultati prodotti
articoli berichten resultaten producten artikelen inlägg produkter wpisy produkty produktów wyników příspěvky
ürün yazılar записи сообщения товары товаров результаты новости 件 商品 产品 結果 结果
"""
# What comes one at a time, and is no page of a listing.
THINGS = """
article post product item story entry chapter lesson episode step question topic thread slide image photo
picture video recipe month week day year comment comments review reviews beitrag produkt kapitel bild monat
woche tag jahr thema produit chapitre mois semaine jour artículo producto capítulo entrada imagen foto mes
semana día artigo produto articolo prodotto capitolo mese bericht hoofdstuk maand artykuł wpis rozdział
miesiąc статья запись товар глава месяц неделя тема 篇 章 月 週 周 張 张 記事 글
"""
MORE = """
more mehr weitere plus davantage suite más mais altri altro altre più meer fler flere mer mere meira lisää
rohkem vairāk daugiau więcej kolejne více další viac ďalšie več više több további multe mult fazla daha més
lainnya lagi banyak thêm ещё больше ще більше още повече још περισσότερα περισσότερων עוד נוספים المزيد بیشتر
مزید और अधिक আরও เพิ่มเติม 更多 もっと さらに 더보기 더
"""
LOAD = """
load laden nachladen charger cargar carregar carica laad ladda last indlæs lataa załaduj wczytaj načíst
načítať učitaj betöltése încarcă yükle muat tải загрузить завантажити зареди φόρτωση טען تحميل بارگذاری लोड
โหลด 加载 載入 加載 読み込む 불러오기
"""
SHOW = """
show see view display anzeigen zeigen zeige voir afficher ver veja mostrar mostra vedi visualizza toon tonen
bekijk visa vis se näytä pokaż zobacz zobrazit zobraziť prikaži mutass arată vezi göster gör tampilkan lihat
xem показать смотреть показати покажи δείτε εμφάνιση הצג عرض نمایش देखें दिखाएं ดู แสดง
查看 显示 顯示 見る みる 表示 보기
"""
# Words that change nothing.
FILLERS = """
go to the of on set zur zu die à la le de d les aller ir a al para alla vai naar till til na do mai plus más
mais più meno recenti theo kế hơn lebih на к в إلى करें へ の を 第 面 点击 點擊 ไป
"""
BUYS = """
buy order cart basket bag checkout pay subscribe add kaufen bestellen warenkorb acheter panier comprar carrito
carrinho acquista carrello kopen köp kup koszyka купить корзину 购买 購買 購入 カート 구매
"""
# "More" with one of these lengthens a text or a panel, and not the listing.
EXPANDS = """
read learn about info information details filters options less comments reviews lesen erfahren weniger filter
kommentare lire savoir moins détails filtres commentaires leer saber menos detalles filtros comentarios leia
leggi lees läs czytaj читать подробнее 阅读 閱讀 详情 詳細
"""
# Beside a number, these say that it counts records, as those of `RECORDS` do.
COUNTED = """
result item product hits matches found total totals showing displaying shown ergebnis treffer gefunden
insgesamt einträgen ergebnissen artikeln produkten résultat trouvés éléments affichage resultado registros
encontrados mostrando itens risultato trovati elementi resultaat gevonden totaal resultat träffar resultater
treff tulosta tuotetta wyniki wynik znaleziono ofert výsledků výsledky položek celkem találat termék rezultate
produse rezultata sonuç hasil produk результатов результата результат товара найдено всего записей результатів
товарів знайдено αποτελέσματα προϊόντα תוצאות מוצרים نتيجة نتائج منتج منتجات نتیجه परिणाम รายการ
件 条 條 个 個 项 項 点 共 全 개 건 총
"""
