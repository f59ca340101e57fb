"""What people write in a lesson.

Its flags, request body, import columns, export headers and form all read `FIELDS`.
"""

from hardway.base.language import Phrase
from hardway.collection.fields import Field, Shape, headers, of_shape

# In the order of --help and of an export's columns.
FIELDS = (
    Field(
        "title",
        Phrase("Title"),
        Shape.LINE,
        "Default: the start of its text.",
        headers=headers(
            "title, lesson title, lesson name, headline, subject, name, 标题, 主题, 名称"
        ),
    ),
    Field(
        "text",
        Phrase("Lesson"),
        Shape.TEXT,
        "What was learned.",
        headers=headers(
            "lessons learned, lesson learned, lessons learnt, lesson learnt, lesson, "
            "lesson description, lesson identified, what we learned, what was learned, key learning, "
            "what did we learn, what did you learn, takeaway, key takeaway, "
            "learning, text, finding, observation, description, what went wrong, "
            "经验教训, 教训, 经验, 经验总结, 内容, 问题描述, 描述"
        ),
        required=True,
    ),
    Field(
        "recommendation",
        Phrase("Recommendation"),
        Shape.TEXT,
        "What to do next time.",
        headers=headers(
            "recommendation, recommended action, recommendations for future projects, "
            "future recommendation, corrective action, action required, action items, action, "
            "what we recommend, what to do differently, what would you do differently, advice, "
            "suggestion, suggested improvement, improvement, "
            "next time, 建议, 改进建议, 改进措施, 对策, 措施"
        ),
    ),
    Field(
        "background",
        Phrase("Background"),
        Shape.TEXT,
        "The event that taught it.",
        headers=headers(
            "background, driving event, what happened, event, situation, context, issue, problem, "
            "description, 背景, 事件, 事件经过"
        ),
    ),
    Field(
        "project",
        Phrase("Project"),
        Shape.NAME,
        "Its book; made if missing.",
        flags=("--project", "--book"),
        headers=headers("project, project name, programme, program, 项目, 项目名称, 专案"),
    ),
    Field(
        "stage",
        Phrase("Stage"),
        Shape.LABEL,
        "When in a project it applies, such as design.",
        headers=headers(
            "stage, phase, project stage, project phase, lifecycle stage, 阶段, 项目阶段"
        ),
    ),
    Field(
        "tags",
        Phrase("Tags"),
        Shape.TAGS,
        "Separated by commas.",
        headers=headers(
            "tags, context tags, topics, keywords, category, categories, theme, 标签, 关键词, 类别, 分类"
        ),
    ),
    Field(
        "author",
        Phrase("Author"),
        Shape.LABEL,
        "Who learned it.",
        headers=headers(
            "author, raised by, identified by, submitted by, logged by, 作者, 提出人, 记录人"
        ),
    ),
    Field(
        "day",
        Phrase("Date"),
        Shape.DAY,
        "When it was learned.",
        headers=headers(
            "date, date lesson occurred, lesson date, date identified, date raised, date logged, "
            "date added, publish date, 日期, 发生日期, 记录日期"
        ),
    ),
)
BY_NAME = {field.name: field for field in FIELDS}
TEXTS = tuple(field.name for field in of_shape(FIELDS, Shape.LINE, Shape.TEXT))
# By key, what each part of a saved lesson is called.
LABELS = {
    "ref": Phrase("Label"),
    **{field.key: field.label for field in FIELDS},
    "status": Phrase("Status"),
    "superseded_by": Phrase("Superseded by"),
    "built_into": Phrase("Built into"),
    "citations": Phrase("Cited passages"),
}
