import pytest

from cleartree.io.bands import band_order


@pytest.mark.parametrize(
    "bands",
    [
        "<30|30-39|40–49|50 - 59|100+",
        "<=30|31...40|>40",
        "Under 18|18-24 years old|25 to 34 years old|35 years or older",
        "Less than $10,000|$10,000 - $19,999|$20k-$99k|$100,000 or more",
        "up to 5|between 6 and 10|11 and over",
        "< 1 year|1 year|2 years|9 years|10+ years",
        "None|Less than 6 months|6-12 months|1-2 years|More than 2 years",
        "0%|1-10%|11%-20%|>20%",
        "0|1|2|3+",
        "[0-10)|[10-20)|[90-100)",
        "(-inf, -5.5]|(-5.5, 0]|(0,100]|(100, inf]",
        "-10 to -5|-5 to 0|0 to 5",
        "X<0|0<=X<200|X>=200",
        "0,5-1,5|1,5-10|10-20",
        "Age 5-9|Age 10-14|Age 15-19",
        "18岁以下|18-25岁|26～30岁|31岁至40岁|60岁及以上",
        "3000元以下|3000-8000元|8000-1万元|1-2万元|2万元以上",
        "无|不到半年|6个月-1年|1到3年|３年以上",
        "不足1次|1-2次|3-5次|超过5次",
        "A.18岁以下|B.18-25岁|C.26岁以上",
        "1. <18|2. 18‐25|3. 26+",
        "Low (0-10)|Mid (11-20)|High (21+)",
        "50㎡以下|50-90㎡|90㎡以上",
        "Under 20|20s|30s|40+",
        "1999-00|2000-01|2001-02",
    ],
)
def test_bands_go_by_their_numbers(bands):
    order = bands.split("|")
    assert band_order(sorted(order)) == band_order(order[::-1]) == order


@pytest.mark.parametrize("word", ["Prefer not to say", "Don't know", "NA", "不详", "不方便透露"])
def test_no_answer_has_no_place(word):
    assert band_order(["10-19", word, "0-9", "20+"]) == ["0-9", "10-19", "20+"]


@pytest.mark.parametrize(
    "texts",
    [
        "3-1|0-0|1-2",
        "0-1|0-2|1-2",
        "A-1|A-2|A-3",
        "1|2|3",
        "100-101|340-342|900-905",
        "A 1-2|B 3-4|C 5-6",
        "1-2 kg|3-4 lb|5-6 kg",
        "2011-01|2011-02|2011-03",
        "0-9|10-19|retired",
        "<30|>30|NO",
        "iPhone 6|iPhone 6+|Galaxy 8",
        "1-2-3|4-5-6|7-8-9",
    ],
)
def test_other_texts_have_no_order(texts):
    assert band_order(texts.split("|")) is None
